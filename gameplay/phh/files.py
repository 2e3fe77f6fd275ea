"""Reading a file one hand at a time.

TOML's parser takes a whole document, and can need thousands of times its size in memory. So the file is cut at its
headings, and each part is measured before it is parsed.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any

import msgspec
import tomli

from .record import BadRecord

MAX_HAND_BYTES = 400_000  # holds the most actions that a hand may have, at their longest
MAX_ITEMS = 5000
MAX_KEY_PARTS = 8
MAX_WORD = 100

# A string or a comment. One that is never closed still matches, so nothing is scanned twice.
TEXT = re.compile(
    rb'"""(?:[^"\\]+|\\[\s\S]|"(?!""))*"{0,5}'
    rb"|'''(?:[^']+|'(?!''))*'{0,5}"
    rb'|"(?:[^"\\\n]+|\\.)*"?'
    rb"|'[^'\n]*'?"
    rb"|#.*"
)
HEADING = rb"""[ \t]*\[[ \t]*(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\]"""
UP_TO_HEADING = re.compile(rb"""(?:[^"'#\n]+|%s|\n(?!%s))*\n?""" % (TEXT.pattern, HEADING))
LONG_KEY = re.compile(rb"\.(?:[\w \t-]*\.){%d}" % (MAX_KEY_PARTS - 1))
LONG_WORD = re.compile(rb"\b\w{%d}" % (MAX_WORD + 1))


def hands_in(content: bytes) -> Iterator[tuple[str, object]]:
    """Each hand's heading and TOML table, for `read`. A lone hand has no heading, and is hand 1."""
    _check_encoding(content)
    content, headings = content.removeprefix(codecs.BOM_UTF8), set[str]()
    for start, end in _parts(content):
        tables = _parse(content, start, end)
        has_headings = end < len(content) or any(isinstance(value, dict) for value in tables.values())
        if start == 0 and tables and ("actions" in tables or not has_headings):
            yield "1", tables if end == len(content) else _parse(content, 0, len(content))
            return
        for heading, table in tables.items():
            if heading in headings:
                raise BadRecord(f"The heading [{heading[:40]}] is used again at line {_line(content, start)}.")
            headings.add(heading)
            yield heading, table
    if not headings:
        raise BadRecord("It holds no hands.")


def tables_in(text: str) -> dict[str, object]:
    """All of `hands_in` at once, by heading."""
    return dict(hands_in(text.encode()))


def first_table(text: str) -> object:
    """As the room stores a record, each line's value is also JSON, which is read many times faster than TOML."""
    fields, lines = {}, text.removesuffix("\n").split("\n")
    with suppress(msgspec.DecodeError):
        for line in lines:
            name, _, value = line.partition(" = ")
            if name.isidentifier():
                fields[name] = msgspec.json.decode(value)
    return fields if len(fields) == len(lines) else tables_in(text)["1"]


def _check_encoding(content: bytes) -> None:
    try:
        for _ in codecs.iterdecode(iter(partial(BytesIO(content).read, 2**20), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        raise BadRecord("It is not UTF-8 text: save it as UTF-8.") from None


def _parts(content: bytes) -> Iterator[tuple[int, int]]:
    """Where each hand starts and ends. One that is too long is cut just past the limit."""
    start = end = open_arrays = 0
    while end < len(content):
        limit = min(start + MAX_HAND_BYTES + 1, len(content))
        piece = UP_TO_HEADING.match(content, end, limit)
        assert piece  # the pattern also matches empty text
        syntax, end = TEXT.sub(b"", piece[0]), piece.end()
        open_arrays += syntax.count(b"[") - syntax.count(b"]")
        if open_arrays <= 0 or end == limit:  # or what looks like a heading is an array in an array
            yield start, end
            start, open_arrays = end, 0


def _parse(content: bytes, start: int, end: int) -> dict[str, Any]:
    part = content[start : min(end, start + MAX_HAND_BYTES + 1)]
    if excess := _excess(part):
        raise BadRecord(f"The hand that starts at line {_line(content, start)} {excess}.")
    try:
        return tomli.loads(part.decode())
    except RecursionError:
        raise BadRecord(f"The hand that starts at line {_line(content, start)} is nested too deeply.") from None
    except tomli.TOMLDecodeError as error:
        place = f"line {_line(content, start) + error.lineno - 1}, column {error.colno}"
        raise BadRecord(f"It is not valid TOML: {error.msg[:200]} (at {place}).") from None


def _excess(part: bytes) -> str:
    """The limit that a hand is over, if any."""
    syntax = TEXT.sub(b"", part)
    if LONG_KEY.search(syntax):
        return f"is nested too deeply: a key may have {MAX_KEY_PARTS} dotted parts"
    if sum(map(syntax.count, b"=.[{")) > MAX_ITEMS:
        return f"is nested too deeply or has too many fields: it may have {MAX_ITEMS:,} keys, arrays and tables"
    if LONG_WORD.search(syntax):
        return f"has a number or a key of over {MAX_WORD} characters"
    if len(part) > MAX_HAND_BYTES:
        return f"is larger than {MAX_HAND_BYTES // 1000} KB"
    return ""


def _line(content: bytes, position: int) -> int:
    return content.count(b"\n", 0, position) + 1
