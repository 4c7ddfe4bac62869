"""A sheet of an .xlsx file as comma-separated text, so that it is read like any other table."""

import datetime
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from pyeda.data.header import SAMPLE_ROWS
from pyeda.data.labels import label_text, listing, quoted

MAX_UNPACKED_BYTES = 1 << 30
_ROWS_AT_ONCE = 1000


def sheet_text(data: bytes, name: str | None) -> Iterator[bytes]:
    try:
        rows = map(_texts, _choose_sheet(_open(data), name).iter_rows())
        width = 0
        while batch := list(itertools.islice(rows, _ROWS_AT_ONCE)):
            width = width or max(map(len, batch))  # a sheet does not store a row's last empty cells
            yield "".join(_line(row + [""] * (width - len(row))) for row in batch).encode()
    except (ValueError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise ValueError(f"it is not a readable .xlsx workbook ({error})") from None


def _open(data: bytes) -> Any:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError("the workbook unpacks to more than the limit of 1 GB; save it as .csv")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)


def _choose_sheet(workbook: Any, name: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # some programs state them wrongly
    if name is not None:
        if name not in sheets:
            raise ValueError(f"there is no sheet {quoted(name)} among {listing(sheets)}")
        return sheets[name]
    visible = {title: sheet for title, sheet in sheets.items() if sheet.sheet_state == "visible"}
    for least_width in (2, 1):  # a sheet of notes has one column
        titles = [title for title, sheet in visible.items() if _has_rows(sheet, least_width)]
        if len(titles) > 1:
            raise ValueError(f"it has the sheets {listing(titles)}; name one: FILE.xlsx#SHEET")
        if titles:
            return sheets[titles[0]]
    raise ValueError("no sheet holds a table with a header and rows")


def _has_rows(sheet: Any, least_width: int) -> bool:
    top = itertools.islice(sheet.values, SAMPLE_ROWS)
    return sum(len(row) - row.count(None) >= least_width for row in top) > 1


def _texts(row: tuple[Any, ...]) -> list[str]:
    texts = list(map(_shown, row))
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _line(texts: list[str]) -> str:
    return ",".join('"' + text.replace('"', '""') + '"' for text in texts) + "\n"


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and set(cell.number_format) == {"0"}:  # 1 shown as 01
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return label_text(value).strip()
