"""Walking the room's routes."""

from collections.abc import Iterator

from django.urls import URLResolver


def patterns(
    resolver: URLResolver, prefix: str = "", above: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each route's name, and the names of its parameters."""
    for each in resolver.url_patterns:
        parameters = (*above, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            yield from patterns(each, f"{prefix}{each.namespace}:" if each.namespace else prefix, parameters)
        else:
            yield f"{prefix}{each.name}", parameters
