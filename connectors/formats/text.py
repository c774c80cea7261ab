"""Plain UTF-8 text, with form feeds between pages."""

import gzip
import os
from pathlib import Path

from lown_dsl.errors import InputError, first_line


def read_text(path: Path, *, verbatim: bool = False) -> str:
    """The file's text. Unless `verbatim`, without a byte-order mark and with plain line feeds."""
    encoding, newline = ("utf-8", "") if verbatim else ("utf-8-sig", None)
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding, newline=newline) as file:
            text = str(file.read())
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except (OSError, EOFError) as error:
        raise InputError(f"Cannot read {path}: {first_line(error)}. Check the file.") from error
    if "\0" in text:
        raise InputError(f"{path} holds NUL bytes, as UTF-16 does. Save it again as UTF-8.")
    return text


def write_text(path: Path, text: str) -> None:
    """Write the whole text or nothing."""
    content = gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode()
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(content)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def split_pages(text: str, expected: int | None = None) -> list[str]:
    """The pages of a text. Many programs end the last page with a form feed too."""
    pages = text.split("\f")
    if len(pages) > 1 and len(pages) != expected and not pages[-1].strip():
        pages.pop()
    return pages
