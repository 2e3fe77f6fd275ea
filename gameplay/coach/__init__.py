"""The coach, who is shown five cards and knows nothing else of the hand."""

from .advice import Advice, advise
from .chances import Chances, chances

__all__ = ["Advice", "Chances", "advise", "chances"]
