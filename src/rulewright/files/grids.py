"""Rows of cells, to and from CSV and xlsx."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

from rulewright.dice.spreadsheet import guarded, unguarded
from rulewright.engine.plain import Problems
from rulewright.errors import RulewrightError
from rulewright.files.syntax import refuse

MOST_ROWS = 5000
MOST_COLUMNS = 500
MOST_SHEETS = 30
LARGEST_UNPACKED = 10 * 1024 * 1024
DELIMITERS = ",;\t|"

Rows = Sequence[Sequence[str | int | float]]
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class Grid(NamedTuple):
    name: str
    """Of the worksheet; empty for CSV."""
    rows: list[tuple[int, list[str]]]
    """Those that are not blank, each with its number."""


def _grid(name: str, rows: Iterable[Sequence[str]]) -> Grid:
    kept = []
    for number, row in enumerate(rows, 1):
        cells = [each.strip(" \t\n\xa0\u2007\u202f\u3000\u200b\ufeff") for each in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept.append((number, cells))
        if len(kept) > MOST_ROWS or len(cells) > MOST_COLUMNS:
            refuse(f"It has over {MOST_ROWS:,} rows or {MOST_COLUMNS} columns, the most that are read.", name)
    return Grid(name, kept)


def csv_readings(text: str) -> list[Grid | Problems]:
    """What each delimiter makes of it. Only the header can tell which is right."""
    readings: list[Grid | Problems] = []
    for delimiter in [each for each in DELIMITERS if each in text] or ",":
        try:
            readings.append(_grid("", _csv_rows(text, delimiter)))
        except Problems as problems:
            readings.append(problems)
    return readings


def _csv_rows(text: str, delimiter: str) -> list[list[str]]:
    """An open quote swallows the extra last row. Strict parsing would refuse stray spaces too."""
    reader = csv.reader(io.StringIO(f"{text}\nend"), delimiter=delimiter, skipinitialspace=True)
    try:
        *rows, last = reader
    except csv.Error as error:
        refuse(f"It is not sound CSV: {error}.", f"line {reader.line_num}")
    if last != ["end"]:
        refuse("A quote is opened here, and never closed.", f"row {len(rows) + 1}")
    return [list(map(unguarded, row)) for row in rows]


def write_csv(rows: Rows) -> bytes:
    """With the mark that tells Excel it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [guarded(each) if isinstance(each, str) else each for each in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def has_xlsx() -> bool:
    return find_spec("openpyxl") is not None


def _require_xlsx() -> None:
    if not has_xlsx():
        raise RulewrightError('xlsx needs the extra: install Rulewright as ".[xlsx]". CSV needs nothing.')


def _text(value: Any, source: Any, place: str) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        refuse("The spreadsheet has made this a date. Format the cell as text, and type it again.", place)
    if value is None and source.data_type == "f":
        refuse("This formula has no saved result. Open the file in a spreadsheet, and save it.", place)
    if isinstance(value, float) and re.fullmatch(r"-?\d+\.\d{3}", str(value)):
        return f"{value}0"  # Three decimals, as text, might be thousands.
    return "" if value is None else unescape(value) if isinstance(value, str) else str(value)


def read_xlsx(data: bytes) -> list[Grid]:
    """Formulas are never run: each gives the result that was saved with it."""
    _require_xlsx()
    from openpyxl import load_workbook

    def rows(results: Any, sources: Any) -> Iterable[list[str]]:
        for sheet in results, sources:
            sheet.reset_dimensions()
        pairs = zip(results.iter_rows(), sources.iter_rows(), strict=True)
        for number, (row, raw) in enumerate(islice(pairs, 2**20), 1):
            place = f"{results.title}, row {number}"
            yield [
                "" if cell.data_type == "str" and cell.value is None else _text(cell.value, source, place)
                for cell, source in zip(row, raw, strict=True)
            ]

    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            refuse(f"It unpacks to over {LARGEST_UNPACKED // 1024 // 1024} MB, the most that is read.")
        with warnings.catch_warnings(action="ignore"):
            results, sources = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=each) for each in (True, False)
            )
            if len(results.worksheets) > MOST_SHEETS:
                refuse(f"It has over {MOST_SHEETS} worksheets, the most that are read.")
            return [_grid(each.title, rows(each, sources[each.title])) for each in results.worksheets]
    except Problems:
        raise
    except Exception as error:  # openpyxl lets out whatever its zip and XML parsers raise.
        refuse(f"It is not a sound xlsx workbook ({str(error)[:100]}). Save it again, as xlsx or CSV.")


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    _require_xlsx()
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book, data = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name[:31])
        sheet.freeze_panes, sheet.column_dimensions["A"].width = "B2", 24
        for y, row in enumerate(rows, 1):
            for x, value in enumerate(row, 1):
                if isinstance(value, str):
                    if len(value) > 32767:
                        raise RulewrightError(f"Row {y} has more text than a cell holds. Export it as TOML.")
                    value = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", value)
                    value = _UNPRINTABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
                cell = sheet.cell(y, x, value if value != "" else None)
                cell.font = Font(bold=y == 1)
                if isinstance(value, str) and value:
                    cell.data_type, cell.quotePrefix = "s", guarded(value) != value
    book.save(data)
    return data.getvalue()
