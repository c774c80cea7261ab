"""Sifts a layout analyser's picture blocks, which include rules, borders, stains and bold type."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lown_dsl.document import Box, Figure, Page
from lown_dsl.figures.printed_captions import printed_caption
from lown_dsl.ink import strokes

SMALLEST_SHARE = 0.01  # of the page
LONGEST_ASPECT = 5
MOST_TEXT = 0.08  # of a figure's area, covered by well-read words
FEWEST_STROKES = 0.03  # of the middle of a figure


def find_figures(image: Image.Image, page: Page, blocks: Sequence[Box]) -> list[Figure]:
    """The figures among `blocks`, from the top of the page down."""
    pieces = [block for block in blocks if _is_compact(block) and not _holds_text(block, page)]
    boxes = [
        box
        for box in _merged(pieces, reach=max(image.size) // 200)
        if box.area >= SMALLEST_SHARE * image.width * image.height and not _holds_text(box, page)
    ]
    if not boxes:
        return []
    marks = strokes(image)
    return [
        Figure(box, printed_caption(page, box))
        for box in sorted(boxes, key=lambda box: (box.y0, box.x0))
        if _is_drawn_on(box, marks, scale=marks.shape[1] / image.width)
    ]


def _is_compact(box: Box) -> bool:
    return max(box.width, box.height) < LONGEST_ASPECT * min(box.width, box.height)


def _holds_text(box: Box, page: Page) -> bool:
    covered = sum(
        word.box.overlap(box)
        for word in page.words
        if word.box and len(word.text) > 2 and (word.confidence or 0) > 0.6
    )
    return covered > MOST_TEXT * box.area


def _is_drawn_on(box: Box, marks: NDArray[np.bool_], scale: float) -> bool:
    """A border or a stain has its only edges at its rim."""
    inner = box.grown(-min(box.width, box.height) // 6)
    x0, y0, x1, y1 = (int(edge * scale) for edge in (inner.x0, inner.y0, inner.x1, inner.y1))
    return bool(marks[y0 : y1 + 1, x0 : x1 + 1].mean() >= FEWEST_STROKES)


def _merged(boxes: Iterable[Box], reach: int) -> list[Box]:
    """Join boxes that lie within `reach` of each other: one picture often comes in pieces."""
    apart: list[Box] = []
    for box in boxes:
        while near := next((other for other in apart if other.overlap(box.grown(reach))), None):
            apart.remove(near)
            box |= near
        apart.append(box)
    return apart
