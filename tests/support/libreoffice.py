"""Reading workbooks as LibreOffice sees them."""

import shutil
import subprocess
from datetime import date, datetime
from decimal import Decimal
from xml.etree import ElementTree

import pytest

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="It needs Debian's libreoffice-calc-nogui.")
OFFICE, TABLE, TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text"))


def read_back(workbooks, folder):
    """Takes each workbook's bytes by name. Gives its sheets by title, as rows of values without trailing blanks."""
    paths = [folder / f"{name}.xlsx" for name in workbooks]
    for path, content in zip(paths, workbooks.values(), strict=True):
        path.write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fods", "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return {path.stem: _sheets(ElementTree.parse(path.with_suffix(".fods"))) for path in paths}


def trimmed(items):
    while items and items[-1] in (None, []):
        items.pop()
    return items


def _sheets(document):
    return {table.get(f"{TABLE}name"): trimmed(list(_rows(table))) for table in document.iter(f"{TABLE}table")}


def _rows(table):
    for row in table.iter(f"{TABLE}table-row"):
        values = trimmed([_value(cell) for cell in row for _ in range(_repeats(cell, "columns"))])
        yield from [values] * (_repeats(row, "rows") if values else 1)


def _repeats(element, what):
    return int(element.get(f"{TABLE}number-{what}-repeated", 1))


def _value(cell):
    assert not cell.get(f"{TABLE}formula")
    match cell.get(f"{OFFICE}value-type"):
        case "float":
            return Decimal(cell.get(f"{OFFICE}value"))
        case "date":
            written = cell.get(f"{OFFICE}date-value")
            return (datetime if "T" in written else date).fromisoformat(written)
        case "string":
            return "\n".join("".join(line.itertext()) for line in cell.iter(f"{TEXT}p"))
    return None
