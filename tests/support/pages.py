"""Reading a page without depending on where its template breaks lines."""


def markup(response):
    """The HTML with each run of white space as one space, which is how a browser reads it."""
    return " ".join(response.text.split())
