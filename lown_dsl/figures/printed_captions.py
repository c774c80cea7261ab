"""Finds the caption that is printed under a figure."""

from __future__ import annotations

from collections.abc import Iterator

from lown_dsl.document import Box, Page, Word, box_of, text_of

MOST_LINES = 3
FURTHEST = 4  # line heights below the figure


def printed_caption(page: Page, figure: Box) -> str | None:
    """The raw text of the nearest short paragraph that is centred under the figure."""
    below = []
    for words, lines in _paragraphs(page):
        box = box_of(words)
        if box is None or lines > MOST_LINES or sum(map(str.isalpha, text_of(words))) < 4:
            continue
        distance = (box.y0 - figure.y1) / max(box.height / lines, 1)
        off_centre = abs(box.x0 + box.x1 - figure.x0 - figure.x1) / 2
        if (
            -1 < distance < FURTHEST
            and off_centre < figure.width / 6
            and box.width < 1.3 * figure.width
        ):
            below.append((distance, " ".join(word.text for word in words)))
    return min(below)[1] if below else None


def _paragraphs(page: Page) -> Iterator[tuple[list[Word], int]]:
    """The words of each paragraph, and how many lines they take."""
    start = 0
    for stop, line in enumerate(page.lines, 1):
        if line.ends_paragraph or stop == len(page.lines):
            yield [word for each in page.lines[start:stop] for word in each.words], stop - start
            start = stop
