"""Runs Tesseract."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytesseract
from PIL import Image

from connectors.formats.hocr import Layout, parse_hocr
from lown_dsl.errors import InputError, SetupError
from lown_dsl.ink import is_unmarked

# Tesseract's one threshold for the whole image can lose a grey clipping on a white mount. A marked
# page that gives few words is therefore read again with its two local methods.
FEW_WORDS = 20
LOCAL_THRESHOLDS = (1, 2)


@dataclass(frozen=True, slots=True)
class Tesseract:
    label: str
    language: str
    timeout_seconds: int

    def read(self, image: Image.Image) -> Layout:
        with tempfile.TemporaryDirectory(prefix="lown-") as scratch:
            # pytesseract would compress an image to PNG, but passes a path on as it is.
            path = Path(scratch, "page.pgm")
            image.convert("L").save(path)
            first = self._run(path)
            if _sure_words(first) >= FEW_WORDS or is_unmarked(image):
                return first
            others = (
                self._run(path, f"-c thresholding_method={each}") for each in LOCAL_THRESHOLDS
            )
            best = max(others, key=_sure_words)
            return best if _sure_words(best) > 2 * _sure_words(first) + 5 else first

    def _run(self, path: Path, options: str = "") -> Layout:
        try:
            markup = pytesseract.image_to_pdf_or_hocr(
                str(path), self.language, options, extension="hocr", timeout=self.timeout_seconds
            )
        except pytesseract.TesseractError as error:
            raise InputError(
                f"Tesseract stopped with status {error.status} ({error.message[-200:]}). "
                "Check the image, then run again with --retry-failed."
            ) from error
        except FileNotFoundError as error:
            raise InputError("Tesseract wrote no output. Run again with --retry-failed.") from error
        except RuntimeError as error:  # how pytesseract reports a timeout
            raise InputError(
                f"Tesseract took over {self.timeout_seconds} s. "
                "Run again with a longer --ocr-timeout and --retry-failed."
            ) from error
        return parse_hocr(markup, self.language)


def _sure_words(layout: Layout) -> int:
    return sum(len(word.text) > 2 and (word.confidence or 0) > 0.8 for word in layout.page.words)


def find_tesseract(language: str, timeout_seconds: int) -> Tesseract:
    """Tesseract, checked: given `eng+xyz` it would carry on in English alone and exit with 0."""
    try:
        version = pytesseract.get_tesseract_version()
    except pytesseract.TesseractNotFoundError as error:
        raise SetupError("Tesseract is not installed. Install tesseract-ocr.") from error
    # pytesseract's own list leaves out names with capitals, such as Fraktur.
    listing = subprocess.run(
        ["tesseract", "--list-langs"], capture_output=True, text=True, check=False, timeout=60
    )
    installed = listing.stdout.splitlines()[1:]
    for name in language.split("+"):
        if name not in installed:
            raise SetupError(
                f"Tesseract has no data for '{name}'. "
                f"Install tesseract-ocr-{name.replace('_', '-')}, or choose from: "
                f"{', '.join(installed)}."
            )
    return Tesseract(f"tesseract {version}", language, timeout_seconds)


@contextmanager
def one_thread_each() -> Iterator[None]:
    """Keep Tesseract processes from fighting over cores, which can slow them fifty-fold.

    The limit is lifted afterwards, because torch obeys it too.
    """
    before = os.environ.get("OMP_THREAD_LIMIT")
    os.environ["OMP_THREAD_LIMIT"] = "1"
    try:
        yield
    finally:
        del os.environ["OMP_THREAD_LIMIT"]
        if before is not None:
            os.environ["OMP_THREAD_LIMIT"] = before
