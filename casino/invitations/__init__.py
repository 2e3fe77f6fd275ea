"""Invitations: the page that a link opens, the game that it leads to, and the staff's pages."""
