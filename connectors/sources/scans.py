"""A scan file of any kind: its identity, its page count and its pixels."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from connectors.sources import images, pdf
from lown_dsl.errors import InputError


@dataclass(frozen=True, slots=True)
class Scan:
    """A file that cannot be opened has a `problem`, and counts as one page."""

    path: Path
    sha256: str | None = None
    stamp: str | None = None
    page_count: int = 1
    problem: str | None = None

    @property
    def is_document(self) -> bool:
        """A PDF or a multi-page TIFF stands alone. A single image is a page of its folder."""
        return _is_pdf(self.path) or self.page_count > 1


def stamp_of(path: Path) -> str | None:
    """What changes when the file does, and is far quicker to get than its checksum."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def storable(path: Path) -> Path:
    """The path with any bytes that are not UTF-8 spelled out, since SQL takes only text."""
    return Path(os.fsencode(path).decode(errors="backslashreplace"))


def examine(path: Path) -> Scan:
    if storable(path) != path:
        return Scan(storable(path), problem="The name is not valid UTF-8. Rename the file.")
    stamp = stamp_of(path)
    try:
        if path.is_fifo():
            raise OSError(0, "it is a pipe")
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        return Scan(path, problem=f"It cannot be opened: {error.strerror}. Make it readable.")
    try:
        return Scan(path, sha256, stamp, (pdf if _is_pdf(path) else images).count_pages(path))
    except InputError as error:
        return Scan(path, sha256, stamp, problem=str(error))


def decode_page(path: Path, index: int = 0) -> Image.Image:
    if not path.is_file():
        raise InputError("There is no such file. Check the path.")
    return pdf.decode_page(path, index) if _is_pdf(path) else images.decode_page(path, index)


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"
