"""The bytes of a file or of standard input, unpacked, in an encoding that extends ASCII."""

import codecs
import contextlib
import fcntl
import itertools
import json
import os
import stat
import sys
import warnings
import zlib
from collections.abc import Iterator
from typing import Any, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]
BLOCK_BYTES = 1 << 20
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"PAR1\x15": "a Parquet file",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
}


def shown_name(path: FilePath) -> str:
    return "standard input" if path == "-" else str(path)


def format_suffix(path: FilePath) -> str:
    """In lower case, and from before any .gz."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"expected the path of a file, not a {type(path).__name__}")
    _, dot, suffix = os.fspath(path).lower().removesuffix(".gz").rpartition(".")
    return dot + suffix if dot and "/" not in suffix else ""


def decode(data: bytes) -> str:
    """UTF-8, what a byte-order mark says, or Windows-1252."""
    if data.isascii():
        return data.decode("ascii")
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    return found.unicode_markup or ""


def decode_names(data: bytes) -> str:
    """Like `decode`, but tells the user of a guess: bytes do not name their code page."""
    text = decode(data)
    if not data.isascii() and len(text) == len(data):
        warnings.warn("the file is not UTF-8, and is read as Windows-1252", stacklevel=1)
    return text


def read_bytes(path: FilePath) -> Iterator[bytes]:
    """Pieces of at most BLOCK_BYTES, unpacked. From a pipe, each is what has arrived."""
    with contextlib.ExitStack() as stack:
        file: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))  # noqa: PTH123
        buffer = memoryview(bytearray(_piece_size(file)))

        def read() -> bytes:
            """`read1` shrinks a new block for each piece, and the scraps make the heap grow."""
            return bytes(buffer[: file.readinto1(buffer)])

        head = read()
        while 0 < len(head) < 8 and (more := read()):
            head += more
        pieces = itertools.chain([head], iter(read, b""))
        yield from _unpacked(pieces) if head.startswith(b"\x1f\x8b") else pieces


def _piece_size(file: Any) -> int:
    with contextlib.suppress(OSError):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):  # a large buffer is slow to get for a small file
            return min(max(status.st_size, 4096), BLOCK_BYTES)
        if hasattr(fcntl, "F_SETPIPE_SZ"):  # a pipe's usual 64 kB make small blocks
            fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, BLOCK_BYTES)
    return BLOCK_BYTES


def _unpacked(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Unlike the gzip module, this delivers what has arrived, and all that precedes any damage."""
    member = zlib.decompressobj(wbits=31)
    try:
        for piece in pieces:
            while piece:
                if member.eof:
                    member = zlib.decompressobj(wbits=31)
                yield member.decompress(piece, BLOCK_BYTES)
                piece = member.unused_data if member.eof else member.unconsumed_tail
    except zlib.error as error:
        raise ValueError(f"the gzip data are damaged ({error})") from None
    yield member.flush()
    if not member.eof:
        raise ValueError("the gzip data are cut short")


def read_table_text(path: FilePath) -> Iterator[bytes]:
    """A table as delimited text, whichever way it was saved."""
    file, mark, sheet = os.fspath(path).rpartition("#")
    has_sheet = mark and format_suffix(file) == ".xlsx" and not os.path.exists(path)  # noqa: PTH110
    pieces = filter(None, read_bytes(file if has_sheet else path))
    head = next(pieces, b"")
    if head.startswith(b"PK\x03\x04"):
        from pyeda.data.workbook import sheet_text

        return sheet_text(b"".join([head, *pieces]), sheet if has_sheet else None)
    for magic, description in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise ValueError(f"it is {description}; save it as .csv or .xlsx")
    encoding = json.detect_encoding(head)
    if encoding.startswith("utf-8"):
        return itertools.chain([head.removeprefix(codecs.BOM_UTF8)], pieces)
    return (text.encode() for text in codecs.iterdecode(itertools.chain([head], pieces), encoding))
