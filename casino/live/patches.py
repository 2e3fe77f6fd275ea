"""The difference between two renderings, by lines. A change to one table's card costs a few hundred bytes."""

import re

Patch = list[str | list[int]]  # new lines, and [start, end] for runs of the old ones

BREAK_AFTER_TAG = re.compile(r">\s*\n\s*")  # what people have typed holds no ">", so its own spacing is kept


def lines_of(html: str) -> list[str]:
    """Joined by line breaks, they are the same page without its indentation."""
    *lines, last = BREAK_AFTER_TAG.split(html.strip())
    return [f"{line}>" for line in lines] + [last]


def between(old: list[str], new: list[str]) -> Patch:
    """Takes linear time, and so does not always find the shortest."""
    places = {line: index for index, line in enumerate(old)}
    patch: Patch = []
    following = 0  # the old line that would come next if nothing had moved
    for line in new:
        index = following if following < len(old) and old[following] == line else places.get(line)
        if index is None:
            patch.append(line)
        elif patch and isinstance(run := patch[-1], list) and run[1] == index:
            run[1] += 1
        else:
            patch.append([index, index + 1])
        following = (following if index is None else index) + 1
    return patch
