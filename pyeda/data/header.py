"""Where a table starts in its text, and what separates its cells."""

import re
import warnings
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from pyeda._native.data import Shapes, Text
from pyeda.data.labels import as_number, listing
from pyeda.data.matching import loose_name
from pyeda.data.source import decode_names

SAMPLE_ROWS = 64
MAX_COLUMNS = 100_000
_WORDS_IN_A_CELL = 3
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_EXCEL_HINT = re.compile(rb'"?sep=([,;\t| ])"?[,;\t]*(?=[\r\n])')


class Header(NamedTuple):
    names: list[str]
    separator: str
    padded: int  # the cells of a row that ends in spare separators
    start: int  # of the first row of cases
    line: int  # the lines before `start`
    comments: bool = False
    titled: bool = False  # something stands above the header
    doubt: str = ""  # the error, should the cases not show that this is the header
    states: list[tuple[str, ...]] | None = None  # where the file gives states by their numbers
    arities: list[int] | None = None


class Sample:
    """The first rows of a text, as one separator splits them."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.shapes: Shapes = text.measure_rows(SAMPLE_ROWS)
        widths = self.shapes.widths
        self.rows = len(widths)
        self.agreeing, self.width = self.rows, widths[0] if widths else 0
        if widths.count(self.width) < self.rows:
            self.agreeing, self.width = max((n, width) for width, n in Counter(widths).items())

    def cells(self, row: int) -> list[str]:
        """Up to the last that is not empty."""
        shapes = self.shapes
        width = shapes.widths[row]
        if width > MAX_COLUMNS:
            raise ValueError(f"it has {width:,} columns, and the limit is {MAX_COLUMNS:,}")
        if not width:
            return []
        data, _, _, separator, _ = self.text
        values = Text(data, shapes.starts[row], shapes.ends[row], separator).tokenize(width, width)
        return decode_names(values.values).split("\0")[: shapes.used[row]]

    def header_at(self, row: int) -> Header:
        shapes, text = self.shapes, self.text
        if not shapes.widths[row]:
            raise ValueError(f"line {shapes.lines[row] + 1} has a quote that does not close a cell")
        padded = shapes.widths[min(row + 1, self.rows - 1)]
        place = shapes.ends[row], shapes.next_lines[row]
        return Header(self.cells(row), text.separator, padded, *place, text.comments, row > 0)


def cells_text(count: int) -> str:
    return "1 cell" if count == 1 else f"{count} cells"


def _samples(data: bytes, end: int) -> list[Sample]:
    """One for each separator that may be the right one."""
    if hint := _EXCEL_HINT.match(data):
        return [Sample(Text(data, hint.end(), end, hint[1].decode()))]
    present = [mark for mark in _SEPARATORS if data.find(ord(mark), 0, end) >= 0]
    return [Sample(Text(data, 0, end, mark)) for mark in present or ","]


def find_named_header(data: bytes, end: int, variables: Collection[str]) -> Header | None:
    """The first of the rows that name most of the variables, which are given as loose names."""
    if not variables:
        return None
    best, most = None, 0
    samples = [*_samples(data, end), Sample(Text(data, 0, end, " "))]
    for row in range(SAMPLE_ROWS):
        for sample in samples:
            # Spaces also split a title into words, of which one may be a variable's name.
            cells = sample.cells(row) if row < sample.rows else []
            named = len({name for name in map(loose_name, cells) if name in variables})
            if named > most and (sample.text.separator != " " or sample.width == len(cells)):
                best, most = (sample, row), named
                if named == len(variables) or named == len(cells) > 1:
                    return sample.header_at(row)
    return None if best is None else best[0].header_at(best[1])


def find_header(data: bytes, end: int, suffix: str) -> Header:
    sample = _choose_separator(data, end, suffix)
    shapes = sample.shapes
    if not sample.rows:
        raise ValueError("the file is empty")
    if sample.agreeing == sample.rows and shapes.filled[0] == sample.width > 1:
        return sample.header_at(0)
    row = _header_row(sample)
    header = sample.header_at(row)
    if not row:
        return header
    above = row - 1
    doubt = (
        f"line {shapes.lines[row] + 1} has {cells_text(shapes.used[row])}, but line "
        f"{shapes.lines[above] + 1} has {shapes.filled[above]}, so the header is unclear"
    )
    set_apart = shapes.lines[row] > shapes.next_lines[above]
    if not set_apart and any(as_number(name) is not None for name in header.names):
        raise ValueError(doubt)
    plain_title = all(
        shapes.filled[title] <= 1 or data.startswith(b"#", shapes.starts[title])
        for title in range(row)
    )
    return header if set_apart or plain_title else header._replace(doubt=doubt)


def _header_row(sample: Sample) -> int:
    """The first row that is as wide as most, and has most of its cells filled."""
    shapes = sample.shapes
    if sample.width == 1:
        return 0
    rows = list(zip(shapes.widths, shapes.used, shapes.filled, strict=True))
    usual = Counter(used for width, used, _ in rows if width == sample.width).most_common(1)[0][0]
    for row, (width, used, filled) in enumerate(rows):
        row_labels = (used, filled) == (2, 1)  # pandas leaves the first name empty
        fits = width == sample.width or used == usual
        if fits and (2 * filled > usual or (row_labels and usual == 2)):
            return row
    return 0


def _choose_separator(data: bytes, end: int, suffix: str) -> Sample:
    """The one by which most rows have the same number of cells, and more than one."""
    samples = _samples(data, end)
    if _EXCEL_HINT.match(data):
        return samples[0]
    splitting = [sample for sample in samples if sample.width > 1]
    most = max((sample.agreeing for sample in splitting), default=0)
    best = [sample for sample in splitting if sample.agreeing == most]
    if not best or most < 0.9 * best[0].rows:
        spaced = Sample(Text(data, 0, end, " "))
        alike = spaced.width > 1 and spaced.agreeing > max(1, most, 0.9 * spaced.rows)
        if alike and (suffix != ".csv" or _words_are_columns(spaced)):
            return spaced
    if best:
        return best[0] if len(best) == 1 else _break_tie(best, suffix)
    # One column, unless a separator splits the first row: the rest is then ragged.
    samples.append(Sample(Text(data, 0, end, ",")))
    return max(samples, key=lambda sample: (sample.shapes.widths[:1], sample.text.separator == ","))


def _words_are_columns(spaced: Sample) -> bool:
    """A .csv file of one column has no commas, and its cells may all have a few words."""
    names = listing(spaced.cells(0))
    if spaced.width > _WORDS_IN_A_CELL:
        warnings.warn(f"spaces are taken to separate the columns {names}", stacklevel=1)
        return True
    if spaced.shapes.widths[0] == spaced.width:
        raise ValueError(
            f"it may have one column, or the columns {names} between spaces; for one, add the "
            "first line sep=, and for several, name the file .txt"
        )
    return False


def _break_tie(samples: list[Sample], suffix: str) -> Sample:
    by_separator = {sample.text.separator: sample for sample in samples}
    if "\t" in by_separator:
        tabbed = by_separator.pop("\t")
        if suffix in (".tsv", ".tab"):
            return tabbed
        other = next(iter(by_separator.values()))
        if len(samples) == 2 and "\t" not in "".join(other.cells(other.rows - 1)):
            return other  # the tabs only pad its cells
    kinds = " or ".join(_SEPARATORS[sample.text.separator] for sample in samples)
    raise ValueError(
        f"its cells may be separated by {kinds}; say which in a first line such as "
        f"sep={next(iter(by_separator))}"
    )
