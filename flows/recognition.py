"""A page's way from its file to words and figures."""

from pathlib import Path

from PIL import Image

from connectors.database.results import PageRef, Recognition
from connectors.ocr.tesseract import Tesseract
from connectors.sources.scans import decode_page
from lown_dsl.document import Box
from lown_dsl.errors import InputError, SetupError
from lown_dsl.figures.detection import find_figures
from lown_dsl.ink import is_unmarked

CROPS_FOLDER = "figures"


def recognise(ref: PageRef, tesseract: Tesseract, archive: Path) -> Recognition:
    """Figures are found here, beside OCR, so that the image is decoded once."""
    image = decode_page(ref.path, ref.index_in_file)
    layout = tesseract.read(image)
    page = layout.page
    figures = {}
    for number, figure in enumerate(find_figures(image, page, layout.pictures), 1):
        crop = f"{CROPS_FOLDER}/{ref.page_id}-f{number}.jpg"
        _save_crop(image, figure.box, archive / crop)
        figures[crop] = figure
    has_words = any(word.text.isalnum() and (word.confidence or 0) > 0.5 for word in page.words)
    is_blank = not has_words and not figures and is_unmarked(image)
    if not (is_blank or page.words or figures):
        raise InputError(
            "The page has marks, but Tesseract read nothing. Look at it: it may be handwritten, "
            "very faint or a picture."
        )
    return Recognition(page, image.size, tesseract.label, is_blank, figures)


def _save_crop(image: Image.Image, box: Box, path: Path) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        image.crop((box.x0, box.y0, box.x1, box.y1)).save(path, quality=90)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error}. Check that the disk has room.") from error
