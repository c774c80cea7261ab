"""Decodes image files into upright 8-bit pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lown_dsl.errors import InputError, first_line

MOST_PIXELS = 250_000_000
_FORMATS = ("JPEG", "TIFF", "PNG", "JPEG2000", "WEBP", "BMP", "GIF", "PPM")


def count_pages(path: Path) -> int:
    with _opened(path) as image:
        # The further frames of other formats are previews or animation.
        return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def decode_page(path: Path, index: int = 0) -> Image.Image:
    """One page, in mode L or RGB, turned as its EXIF orientation says."""
    with _opened(path) as image:
        image.seek(index)
        refuse_if_too_large(image.width, image.height)
        ImageOps.exif_transpose(image, in_place=True)
        return _eight_bit(image)


def refuse_if_too_large(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise InputError(
            f"The page has {width} x {height} pixels, over the limit of {MOST_PIXELS:,}. "
            "Supply a smaller copy."
        )


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit refuses real broadsheets; ours is above
    try:
        with Image.open(path, formats=_FORMATS) as image:
            yield image
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(
            "The file is empty, damaged or not an image. Supply a sound TIFF, JPEG or PNG."
        ) from error
    except Exception as error:  # Pillow's decoders raise many kinds
        raise InputError(
            f"The image cannot be decoded: {first_line(error)}. Supply a sound copy."
        ) from error


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow clips deep grey to white. Scanners fill 10, 12 or 16 bits, so go by the lightest.
        levels = np.asarray(image, dtype=np.float32)
        return Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")
