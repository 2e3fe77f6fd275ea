"""Finding rows by the words that someone typed."""

from django.db.models import Q

MOST_WORDS = 5


def with_words(text: str, *fields: str) -> Q:
    """Each word must be in one of the fields, in any case."""
    return Q(*(_in_any(word, fields) for word in text.split()[:MOST_WORDS]))


def _in_any(word: str, fields: tuple[str, ...]) -> Q:
    """SQLite ignores the case of A to Z only, so another word is tried in each way that names are written."""
    forms = [word] if word.isascii() else sorted({word, word.lower(), word.title(), word.upper()})
    return Q(*((f"{field}__icontains", form) for field in fields for form in forms), _connector=Q.OR)
