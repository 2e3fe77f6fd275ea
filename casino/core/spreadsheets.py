def as_text(value: str) -> str:
    """Marks what a spreadsheet would run as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
