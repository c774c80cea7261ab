"""The text of each page in a plain text, ALTO or PAGE file."""

from pathlib import Path

from connectors.formats.layout_xml import read_page_texts
from connectors.formats.text import read_text, split_pages
from lown_dsl.errors import InputError


def read_pages(path: Path, expected: int | None = None) -> list[str]:
    if path.suffix.lower() == ".xml":
        return read_page_texts(path)
    return split_pages(read_text(path), expected)


def read_pages_matching(path: Path, other: str, page_count: int) -> list[str]:
    """Pages that must pair up with those of the file named `other`."""
    pages = read_pages(path, page_count)
    if len(pages) != page_count:
        raise InputError(
            f"{path} has {len(pages)} page(s) but {other} has {page_count}. "
            "Put one form feed between each page and the next."
        )
    return pages
