"""Streaming the XML in an xlsx file, within limits on the time and memory that it takes."""

import io
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from casino.core import formats
from casino.core.errors import Refused

MB = 1_000_000
MAX_PARTS, MAX_UNPACKED = 5000, 64 * MB
MAX_RATIO, ANY_RATIO_UNDER = 100, 5 * MB  # real workbooks unpack to about ten times their size
SPARE_TAGS, TAGS_A_VALUE = 300_000, 6
MAX_DEPTH, MAX_NAMES, MAX_TAG_BYTES = 40, 2000, MB
CHUNK = 2**16

# A tag's name without its prefix, its attributes where it opens or None where it closes, and the text before it.
Tag = tuple[str, dict[str, str] | None, str]


def too_large(cause: str) -> Refused:
    return Refused(f"The workbook {cause}. Copy the players to a new one, or save their sheet as CSV.")


class Archive:
    def __init__(self, content: bytes) -> None:
        if content.count(b"PK\1\2") > MAX_PARTS:  # before ZipFile makes an object of each
            raise too_large(f"has over {formats.number(MAX_PARTS)} parts")
        self.zip = ZipFile(io.BytesIO(content))
        self.spare_tags = SPARE_TAGS
        parts = self.zip.infolist()
        self.parts = {part.filename.replace("\\", "/").casefold(): part for part in parts}
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise BadZipFile("Other kinds of compression cannot be unpacked a little at a time.")
        size, largest = sum(part.file_size for part in parts), max(parts, key=lambda part: part.file_size).filename
        if size > MAX_UNPACKED:
            raise too_large(f"unpacks to over {MAX_UNPACKED // MB} MB, most of it in {largest[:60]}")
        if size > max(ANY_RATIO_UNDER, MAX_RATIO * len(content)):
            cause = f"{largest[:60]} is padded with empty or repeated entries"
            raise too_large(f"unpacks to over {MAX_RATIO} times its size, because {cause}")

    def __contains__(self, part: str) -> bool:
        return part.casefold() in self.parts

    def count_value(self) -> None:
        """Raises the limit on tags for each value read, so that a file padded with empty tags is refused early."""
        self.spare_tags += TAGS_A_VALUE

    def limit(self, part: str, tag: str, most: int, what: str) -> None:
        """Refuses a part with too many of this tag. It counts roughly, which is far quicker than parsing."""
        with self._open(part) as source:
            if sum(chunk.count(f"</{tag}>".encode()) for chunk in iter(lambda: source.read(MB), b"")) > most:
                raise too_large(f"has over {formats.number(most)} {what}")

    def tags(self, part: str) -> Iterator[Tag]:
        found: list[Tag] = []
        texts: list[str] = []
        names: dict[str, str] = {}
        depth = unbroken = 0

        def add(name: str, attributes: dict[str, str] | None = None) -> None:
            found.append((name.rpartition(":")[2], attributes, "".join(texts)))
            texts.clear()

        parser = expat.ParserCreate(intern=names)
        parser.buffer_text = True
        parser.StartElementHandler = parser.EndElementHandler = add
        parser.CharacterDataHandler = texts.append
        parser.StartDoctypeDeclHandler = _refuse_entities
        with self._open(part) as source:
            while chunk := source.read(CHUNK):
                parser.Parse(chunk)
                opened = sum(attributes is not None for _, attributes, _ in found)
                depth += 2 * opened - len(found)
                unbroken = 0 if found else unbroken + len(chunk)
                if depth > MAX_DEPTH or len(names) > MAX_NAMES or unbroken > MAX_TAG_BYTES:
                    raise too_large(f"has entries in {part[:60]} that are too long or too deeply nested")
                yield from found
                found.clear()
                self.spare_tags -= opened
                if self.spare_tags < 0:
                    raise too_large(
                        f"has over {formats.number(SPARE_TAGS)} empty cells, styles or other entries in {part[:60]}"
                    )
            parser.Parse(b"", True)
            yield from found

    def attributes(self, part: str, name: str) -> Iterator[dict[str, str]]:
        return (attributes for tag, attributes, _ in self.tags(part) if tag == name and attributes)

    def _open(self, part: str) -> IO[bytes]:
        return self.zip.open(self.parts[part.casefold()])


def _refuse_entities(*declaration: object) -> None:
    raise expat.ExpatError("A workbook has no DOCTYPE.")
