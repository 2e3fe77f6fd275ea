"""The characters that typed text may not hold."""

MARK = "\ufdd0"  # a Unicode noncharacter, kept for marking what the room itself wrote
NOT_PLAIN = "Text cannot have the invisible characters U+0000 and U+FDD0."


def is_plain(text: str) -> bool:
    """Whether it can be stored, and holds no mark. Every form and API string is checked as it arrives."""
    return "\0" not in text and MARK not in text
