"""Renders PDF pages through Poppler, one at a time: a whole file at once takes gigabytes."""

import math
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pdf2image
from pdf2image import exceptions
from PIL import Image

from connectors.sources.images import refuse_if_too_large
from lown_dsl.errors import InputError, SetupError

DEFAULT_DPI = 300
TIMEOUT_SECONDS = 120
_SMALLEST_SCAN = 900  # pixels on the long side; a smaller full-page image is a mere background


def count_pages(path: Path) -> int:
    with _poppler_errors():
        return int(pdf2image.pdfinfo_from_path(str(path), timeout=TIMEOUT_SECONDS)["Pages"])


def decode_page(path: Path, index: int) -> Image.Image:
    number = index + 1
    with _poppler_errors():
        width, height = _inches(path, number)
        dpi = _scan_dpi(path, number, width * height) or DEFAULT_DPI
        refuse_if_too_large(math.ceil(width * dpi), math.ceil(height * dpi))
        render = partial(
            pdf2image.convert_from_path,
            path,
            dpi=dpi,
            first_page=number,
            last_page=number,
            timeout=TIMEOUT_SECONDS,
        )
        [image] = render()
        # Poppler draws a damaged page empty and exits with 0. Sound pages draw complaints too,
        # so these count only when nothing was drawn.
        if image.getcolors(1):
            render(strict=True)
        return image


def _inches(path: Path, number: int) -> tuple[float, float]:
    boxes = _poppler("pdfinfo", "-box", path, number)
    x0, y0, x1, y1 = map(float, re.findall(r"MediaBox:(.*)", boxes)[-1].split())
    return (x1 - x0) / 72, (y1 - y0) / 72


def _scan_dpi(path: Path, number: int, square_inches: float) -> int | None:
    """The resolution of the scan that fills the page, so that boxes are in the scan's pixels."""
    resolutions = []
    for row in _poppler("pdfimages", "-list", path, number).splitlines()[2:]:
        cells = row.split()
        width, height, x_dpi, y_dpi = map(float, (*cells[3:5], *cells[-4:-2]))
        fills_page = width * height >= square_inches / 2 * x_dpi * y_dpi > 0
        if fills_page and max(width, height) >= _SMALLEST_SCAN:
            resolutions.append(round(max(x_dpi, y_dpi)))
    return max(resolutions, default=None)


def _poppler(program: str, option: str, path: Path, number: int) -> str:
    command = [program, option, "-f", str(number), "-l", str(number), str(path.absolute())]
    return subprocess.run(
        command, capture_output=True, errors="replace", check=True, timeout=TIMEOUT_SECONDS
    ).stdout


@contextmanager
def _poppler_errors() -> Iterator[None]:
    try:
        yield
    except (exceptions.PopplerNotInstalledError, FileNotFoundError) as error:
        raise SetupError("Poppler is not installed. Install poppler-utils.") from error
    except (exceptions.PDFPopplerTimeoutError, subprocess.TimeoutExpired) as error:
        raise InputError(
            f"Poppler took over {TIMEOUT_SECONDS} s on the page. Supply it as an image."
        ) from error
    except (
        exceptions.PDFPageCountError,
        exceptions.PDFSyntaxError,
        subprocess.CalledProcessError,
        ValueError,
        IndexError,
    ) as error:
        if "Incorrect password" in str(error):
            raise InputError("The PDF needs a password. Supply a decrypted copy.") from error
        raise InputError("The file is damaged or not a PDF. Supply a sound copy.") from error
