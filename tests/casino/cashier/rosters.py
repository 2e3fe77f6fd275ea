"""Making files of players, and importing them."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

from casino.cashier.imports import plan, services
from casino.players.actors import SYSTEM


def workbook(*pages, number_format="General"):
    book, file = Workbook(), io.BytesIO()
    for rows in pages:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
        if number_format != "General":
            page["B2"].number_format = number_format
    book.save(file)
    return file.getvalue()


def zipped(**parts):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(content, old, new, **more_parts):
    book = ZipFile(io.BytesIO(content))
    parts = {name: book.read(name) for name in book.namelist()}
    assert any(old.encode() in part for part in parts.values())
    return zipped(**{name: part.replace(old.encode(), new.encode()) for name, part in parts.items()}, **more_parts)


def with_saved_result(content):
    book = ZipFile(io.BytesIO(content))
    parts = {name: book.read(name) for name in book.namelist()}
    return zipped(**{name: part.replace(b"</f><v />", b"</f><v>1500</v>") for name, part in parts.items()})


def with_strings(content, strings):
    """With a table of shared strings, as Excel writes one."""
    link = '<Relationship Id="s" Type="x/sharedStrings" Target="/xl/strings.xml"/></Relationships>'
    return edited(content, "</Relationships>", link, **{"xl/strings.xml": f"<sst>{strings}</sst>"})


def plan_of(content):
    return plan.make(io.BytesIO(content.encode() if isinstance(content, str) else content))


def move_in(content):
    return services.carry_out(plan_of(content), actor=SYSTEM)
