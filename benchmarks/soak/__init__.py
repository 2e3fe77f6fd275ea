"""Runs a room under mixed cash, tournament, cashier and API load, and checks that its memory stays flat."""
