"""Closing a month: what is still open, and one file with everything that an accountant needs."""
