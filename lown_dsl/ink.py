"""Measures marks on paper, whatever the paper's own tone."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

_LONG_SIDE = 800
_CONTRAST = 40  # grey levels; paper grain and show-through stay under it
_MARGIN = 0.06  # of each side, where scanner beds and page edges lie
_SPECKS = 0.001


def strokes(image: Image.Image) -> NDArray[np.bool_]:
    """Where a reduced copy of the page has sharp contrast. Shadows and flat borders have none."""
    grey = image.convert("L").reduce(max(max(image.size) // _LONG_SIDE, 1))
    lightest = np.asarray(grey.filter(ImageFilter.MaxFilter(3)))
    return np.asarray(lightest - np.asarray(grey) > _CONTRAST)  # [rows, columns]


def is_unmarked(image: Image.Image) -> bool:
    """Whether the page has nothing but specks inside its margins."""
    marks = strokes(image)
    rows, columns = (int(side * _MARGIN) for side in marks.shape)
    inside = marks[rows : marks.shape[0] - rows, columns : marks.shape[1] - columns]
    return bool(inside.mean() < _SPECKS)
