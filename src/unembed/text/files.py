"""From a path to bytes or text: standard input, gzip, zip, encodings and size limits."""

import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from unembed.errors import UnembedError

MAX_FILE_BYTES = 500_000_000
MAX_LINE_BYTES = 1_000_000


def name_of(path: str | Path) -> str:
    """What messages call a path."""
    return "standard input" if str(path) == "-" else str(path)


def listing(names: Iterable[str]) -> str:
    """The first few of some names, for a one-line message."""
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:20]) + (", ..." if len(shown) > 20 else "")


@contextmanager
def open_bytes(path: str | Path) -> Iterator[tuple[IO[bytes], str]]:
    """Open a file or "-", unpacking gzip and zip. Gives a seekable stream and its content's suffix.

    `archive.zip/member.txt` names one file of an archive that holds several.
    """
    file = Path(path).expanduser()
    try:
        with ExitStack() as stack:
            outer = next((parent for parent in file.parents if zipfile.is_zipfile(parent)), file)
            stream = sys.stdin.buffer if str(path) == "-" else stack.enter_context(outer.open("rb"))
            if str(path) == "-" or not stream.seekable():
                stream = io.BytesIO(_read_within_limit(stream, path))
            name, magic = file.name.lower().removesuffix(".gz"), peek(stream, 4)
            if magic == b"PK\x03\x04":
                archive = stack.enter_context(zipfile.ZipFile(stream))
                if "xl/workbook.xml" in archive.namelist():
                    name = "workbook.xlsx"
                else:
                    name = _member(archive, outer, file)
                    stream = stack.enter_context(archive.open(name))
            elif magic.startswith(b"\x1f\x8b"):
                stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=stream)))
            stream.seek(0)
            yield stream, Path(name).suffix.lower()
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError) as error:
        raise UnembedError(f"Cannot unpack {name_of(path)} ({error}): download or pack it again.") from error
    except OSError as error:
        raise UnembedError(f"Cannot read {name_of(path)} ({error.strerror}): check the path.") from error


def _member(archive: zipfile.ZipFile, outer: Path, file: Path) -> str:
    names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    if outer == file:
        wanted = [name for name in names if not is_incidental(Path(name))]
    else:
        wanted = [name for name in names if name == file.relative_to(outer).as_posix()]
    if len(wanted) != 1:
        raise UnembedError(f"{outer} holds {listing(names) or 'no files'}: name one, as {outer}/NAME.")
    if archive.getinfo(wanted[0]).flag_bits & 1:
        raise UnembedError(f"{outer} needs a password: unpack it first.")
    return wanted[0]


def is_incidental(relative: Path) -> bool:
    """Whether a file in a folder or archive is hidden, or describes the data instead of being data."""
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in relative.parts)
    return hidden or relative.stem.lower() in {"readme", "license", "licence", "copying"}


def peek(stream: IO[bytes], size: int) -> bytes:
    """The first bytes of a stream, which is left at its start."""
    head = stream.read(size)
    stream.seek(0)
    return head


def check_size(size: int, path: str | Path) -> None:
    """Refuse content that is too large to hold in memory."""
    if size > MAX_FILE_BYTES:
        raise UnembedError(f"{name_of(path)} holds over {MAX_FILE_BYTES // 10**6} MB: use a part of it.")


def _read_within_limit(stream: IO[bytes], path: str | Path) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(1 << 20):
        content.write(chunk)
        check_size(content.tell(), path)
    return content.getvalue()


def read_bytes(path: str | Path) -> tuple[bytes, str]:
    """A file's unpacked content and that content's suffix."""
    with open_bytes(path) as (stream, suffix):
        return _read_within_limit(stream, path), suffix


def check_lines(data: bytes, path: str | Path) -> None:
    """Refuse an endless line, before any time goes into decoding it."""
    start = 0
    while len(data) - start > MAX_LINE_BYTES:
        end = max(data.rfind(mark, start, start + MAX_LINE_BYTES + 1) for mark in (b"\n", b"\r"))
        if end < 0:
            raise long_line(path, data.count(b"\n", 0, start) + 1)
        start = end + 1


def long_line(path: str | Path, number: int) -> UnembedError:
    """The error for a line past the limit."""
    return UnembedError(
        f"Line {number} of {name_of(path)} is over {MAX_LINE_BYTES // 10**6} MB long: "
        "check that this is the right file, and break it into lines."
    )


def decode(data: bytes, path: str | Path) -> str:
    """Text from bytes in any Unicode encoding or legacy code page."""
    from chardet import EncodingEra, detect

    encoding = detect(data, encoding_era=EncodingEra.ALL & ~EncodingEra.MAINFRAME, max_bytes=len(data) + 1)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise UnembedError(f"{name_of(path)} is not text in a known encoding: save it as UTF-8 text.") from error
    if "\0" in text:
        raise UnembedError(f"{name_of(path)} is not text, as it holds NUL bytes: save it as UTF-8 text.")
    return text


def unix_lines(text: str) -> str:
    """Text with a line feed for every kind of line end."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | Path) -> str:
    """The text of a file or "-", whatever its compression, encoding and line ends."""
    data, _ = read_bytes(path)
    check_lines(data, path)
    return unix_lines(decode(data, path))
