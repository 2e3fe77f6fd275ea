"""Bots, which decide from the view that a seated player is sent and so know nothing that a player would not."""

from .play import decide

__all__ = ["decide"]
