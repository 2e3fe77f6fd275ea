"""Odds and advice for a draw, from the player's five cards alone."""

from .advice import Advice, advise
from .chances import Chances, chances

__all__ = ["Advice", "Chances", "advise", "chances"]
