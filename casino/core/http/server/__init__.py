"""Serving requests: the room's address, the limits, the middleware and the static files."""
