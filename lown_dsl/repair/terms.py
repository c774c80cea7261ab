"""Finds the terms of a text: words without their punctuation, whole across a line-end hyphen."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from lown_dsl.document import HYPHENS, LINE_END_HYPHEN

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f])++"
_PIECE = rf"{_LETTERS}(?:[^{re.escape(HYPHENS)}\w\s,;\u2013\u2014]++{_LETTERS})*+"
_TERM = re.compile(rf"(?P<head>{_PIECE})(?:(?P<seam>{LINE_END_HYPHEN})(?P<tail>{_PIECE}))?")


@dataclass(frozen=True, slots=True)
class Term:
    """`head + seam + tail`, found at `start` in the text. Most terms are only a head."""

    start: int
    head: str
    seam: str = ""
    tail: str = ""

    @property
    def stop(self) -> int:
        return self.start + len(self.head) + len(self.seam) + len(self.tail)

    @property
    def word(self) -> str:
        return self.head + self.tail

    def respelled(self, word: str) -> str:
        """Another word to print in this term's place, broken at the line's end where this is."""
        if "\n" not in self.seam:
            return word
        cut = len(self.head)
        for operation in Levenshtein.editops(self.word.lower(), word.lower()):
            if operation.src_pos < len(self.head):
                cut += {"insert": 1, "delete": -1, "replace": 0}[operation.tag]
        cut = min(max(cut, 1), len(word) - 1)
        lost_hyphen = "" if self.seam[0] in HYPHENS else "-"
        return word[:cut] + lost_hyphen + self.seam + word[cut:]


def find_terms(text: str) -> list[Term]:
    return [Term(match.start(), *match.groups("")) for match in _TERM.finditer(text)]


def running_text(text: str) -> str:
    """The text as one line, which is how an encoder saw prose in training."""
    return re.sub(r"\s+", " ", re.sub(rf"(?<=\w){LINE_END_HYPHEN}", "", text))
