"""A page as frozen values, and the one function that derives its reading."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import accumulate

HYPHENS = "-\u2010\u00ad¬⸗"
LINE_END_HYPHEN = rf"[{HYPHENS}][^\S\n]*\n\s*"

_WORD_AND_GAP = re.compile(r"(\S+)(\s*)")


@dataclass(frozen=True, slots=True)
class Box:
    """Pixels of the source image after its EXIF orientation, from the top left.

    `x1` and `y1` lie just outside the box.
    """

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0

    @property
    def area(self) -> int:
        return self.width * self.height

    def overlap(self, other: Box) -> int:
        """The area that the two boxes share."""
        width = min(self.x1, other.x1) - max(self.x0, other.x0)
        height = min(self.y1, other.y1) - max(self.y0, other.y0)
        return max(width, 0) * max(height, 0)

    def grown(self, margin: int) -> Box:
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def __or__(self, other: Box) -> Box:
        """The smallest box that holds both."""
        return Box(
            min(self.x0, other.x0),
            min(self.y0, other.y0),
            max(self.x1, other.x1),
            max(self.y1, other.y1),
        )


@dataclass(frozen=True, slots=True)
class Word:
    """A run of non-space characters. Words from plain text have no box or confidence."""

    text: str
    gap: str = " "  # the white space that follows: one line feed ends a line, two a paragraph
    box: Box | None = None
    confidence: float | None = None  # 0 to 1


@dataclass(frozen=True, slots=True)
class Line:
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return text_of(self.words)

    @property
    def box(self) -> Box | None:
        return box_of(self.words)

    @property
    def ends_paragraph(self) -> bool:
        return self.words[-1].gap.count("\n") > 1


@dataclass(frozen=True)
class Page:
    """Words in reading order. They keep their white space, so `text` is exact."""

    words: tuple[Word, ...]
    language: str = "eng"  # as Tesseract names it
    indent: str = ""  # white space before the first word

    @classmethod
    def from_text(cls, text: str, language: str = "eng") -> Page:
        body = text.lstrip()
        words = tuple(Word(word, gap) for word, gap in _WORD_AND_GAP.findall(body))
        return cls(words, language, indent=text[: len(text) - len(body)])

    @cached_property
    def text(self) -> str:
        return self.indent + "".join(word.text + word.gap for word in self.words)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each word starts in `text`, and lastly the length of `text`."""
        lengths = (len(word.text) + len(word.gap) for word in self.words)
        return list(accumulate(lengths, initial=len(self.indent)))

    def position_at(self, offset: int) -> int:
        """Which word a place in `text` belongs to."""
        return bisect_right(self.offsets, offset) - 1

    @cached_property
    def lines(self) -> list[Line]:
        return list(_lines(self.words))

    @property
    def confidence(self) -> float | None:
        known = [word.confidence for word in self.words if word.confidence is not None]
        return sum(known) / len(known) if known else None


class EditState(StrEnum):
    APPLIED = "applied"
    SUGGESTED = "suggested"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Edit:
    """Another reading for the raw words `page.words[start:stop]`."""

    start: int
    stop: int
    raw: str
    repaired: str
    confidence: float
    model: str
    state: EditState = EditState.APPLIED
    reason: str | None = None  # why it is only suggested

    @property
    def in_force(self) -> bool:
        return self.state in (EditState.APPLIED, EditState.ACCEPTED)


@dataclass(frozen=True, slots=True)
class Figure:
    box: Box
    printed_caption: str | None = None


def reading(page: Page, edits: Iterable[Edit]) -> Page:
    """The page as it reads with the edits that are in force. All else stays as it was."""
    words: list[Word] = []
    done = 0
    for edit in sorted((edit for edit in edits if edit.in_force), key=lambda edit: edit.start):
        raw = page.words[edit.start : edit.stop]
        if edit.start < done:
            raise ValueError(f"two edits are in force at word {edit.start}")
        if not raw or text_of(raw) != edit.raw:
            raise ValueError(f"the edit at word {edit.start} was made for another text")
        words += page.words[done : edit.start]
        words += _rewritten(raw, edit.repaired)
        done = edit.stop
    return replace(page, words=(*words, *page.words[done:]))


def text_of(words: Sequence[Word]) -> str:
    """The words with the white space between them."""
    return "".join(word.text + word.gap for word in words).rstrip()


def box_of(words: Iterable[Word]) -> Box | None:
    around = None
    for word in words:
        if word.box:
            around = around | word.box if around else word.box
    return around


def _lines(words: Sequence[Word]) -> Iterator[Line]:
    start = 0
    for stop, word in enumerate(words, 1):
        if "\n" in word.gap or stop == len(words):
            yield Line(tuple(words[start:stop]))
            start = stop


def _rewritten(raw: Sequence[Word], repaired: str) -> Iterator[Word]:
    """The repaired words, each line of them laid over the raw words of that line."""
    raw_lines = list(_lines(raw))
    new_lines = Page.from_text(repaired.strip() + raw[-1].gap).lines
    if len(new_lines) != len(raw_lines):
        raise ValueError("an edit may neither add nor remove a line")
    for raw_line, new_line in zip(raw_lines, new_lines, strict=True):
        box, length, start = raw_line.box, len(new_line.text), 0
        for word in new_line.words:
            stop = start + len(word.text)
            share = box and replace(
                box, x0=box.x0 + box.width * start // length, x1=box.x0 + box.width * stop // length
            )
            yield replace(word, box=share)
            start = stop + len(word.gap)
