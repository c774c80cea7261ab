"""Picks out the words that may be misread, each with the readings that could replace it."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lown_dsl.document import HYPHENS
from lown_dsl.repair.confusions import lookalikes, misreading_cost
from lown_dsl.repair.lexicon import COMMON, FUNCTION_WORD, Lexicon
from lown_dsl.repair.terms import Term

LONGEST_WORD = 24
MOST_CANDIDATES = 8
# A word is in doubt when, before context, a rival is at most this many nats less likely.
DOUBT_MARGIN = 2.0
# In nats: two costs, then two reasons to trust an uncommon word as it stands.
LOST_SPACE = 7.0
STRAY_SEAM = 5.0
NAME_BONUS = 2.5
REPEAT_BONUS = 2.0

# Anything else is taken as printed: apostrophes mark dialect, stops mark abbreviations, and
# accents, long s and ligatures belong to the edition.
_EDITABLE = re.compile(rf"[a-z0-9!|\[\]{{}}<>^£$%*]{{2,{LONGEST_WORD}}}")
_NUMBER = re.compile(r"\d+(?:st|nd|rd|th|[a-z])?|\D?\d\d.*|.*\d\d\D?")
_RUNS_ON = re.compile(rf"\w[{HYPHENS}][^\w\n]*\n\W*$")  # a speck may lie between the halves
_STRAY_SEAM = re.compile(r"-| |- |[^\S\n]*\n[^\S\n]*")


@dataclass(frozen=True, slots=True)
class Option:
    """One reading of a doubtful term."""

    word: str  # two words, if a space was lost
    prior: float  # its share of running text
    cost: float  # of OCR making the raw term out of it, in nats

    @property
    def plausibility(self) -> float:
        return math.log(self.prior) - self.cost


@dataclass(frozen=True, slots=True)
class Doubt:
    term: Term
    raw: Option
    rivals: tuple[Option, ...]

    @property
    def options(self) -> tuple[Option, ...]:
        return (self.raw, *self.rivals)


class DoubtFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._rivals = lru_cache(maxsize=50_000)(self._find_rivals)

    def doubts(self, text: str, terms: Sequence[Term]) -> Iterator[Doubt]:
        """The doubts in order. No two overlap."""
        uses = Counter(term.word.lower() for term in terms)
        done = 0
        for term, following in zip(terms, [*terms[1:], None], strict=False):
            if term.start < done:
                continue
            doubt = following and self._broken_in_two(text, term, following)
            doubt = doubt or self._misread(text, term, uses[term.word.lower()])
            if doubt and doubt.rivals[0].plausibility > doubt.raw.plausibility - DOUBT_MARGIN:
                done = doubt.term.stop
                yield doubt

    def _misread(self, text: str, term: Term, uses: int) -> Doubt | None:
        word, lexicon = term.word.lower(), self._lexicon
        if not _is_editable(word) or _is_fragment(text, term):
            return None
        if term.seam and all(lexicon.is_common(half.lower()) for half in (term.head, term.tail)):
            return None
        rivals = tuple(
            Option(_in_case_of(term.word, rival.word), rival.prior, rival.cost)
            for rival in self._rivals(word)
            if " " not in rival.word or (term.word[1:].islower() and not term.seam)
        )
        repeated = uses > 1 and len(word) > 4
        bonus = NAME_BONUS * term.word[0].isupper() + REPEAT_BONUS * repeated
        raw = Option(term.word, lexicon.chance(word), 0.0 if lexicon.is_common(word) else -bonus)
        return Doubt(term, raw, rivals) if rivals else None

    def _broken_in_two(self, text: str, first: Term, second: Term) -> Doubt | None:
        seam, lexicon = text[first.stop : second.start], self._lexicon
        if first.seam or second.seam or not _STRAY_SEAM.fullmatch(seam):
            return None
        term = Term(first.start, first.head, seam, second.head)
        halves = (first.head.lower(), second.head.lower())
        # `to-day` and `any one` are how the author wrote them: one half must be no word at all.
        if not lexicon.is_candidate(term.word.lower()) or all(map(lexicon.is_candidate, halves)):
            return None
        if term.word != _in_case_of(term.word, term.word.lower()):
            return None
        raw = Option(f"{first.head} {second.head}", math.prod(map(lexicon.chance, halves)), 0.0)
        whole = Option(term.word, lexicon.chance(term.word.lower()), STRAY_SEAM)
        return Doubt(term, raw, (whole,)) if whole.plausibility > raw.plausibility else None

    def _find_rivals(self, word: str) -> tuple[Option, ...]:
        """Other readings of a lower-case word, the likeliest first."""
        lexicon = self._lexicon
        near = set(filter(lexicon.is_candidate, lookalikes(word)))
        rivals = []
        if not lexicon.is_common(word):
            near.update(lexicon.near(word))
            for cut in range(1, len(word) - 1):
                halves = (word[:cut], word[cut:])
                rarer, commoner = sorted(map(lexicon.frequency, halves))
                # Two nouns run together are as likely an old compound, such as `churchway`.
                if rarer >= COMMON and commoner >= FUNCTION_WORD and (cut > 1 or word[0] in "ai"):
                    prior = math.prod(map(lexicon.frequency, halves))
                    rivals.append(Option(" ".join(halves), prior, LOST_SPACE))
        rivals += [
            Option(other, lexicon.frequency(other), misreading_cost(other, word))
            for other in near - {word}
        ]
        rivals.sort(key=lambda rival: (-rival.plausibility, rival.word))
        return tuple(rivals[:MOST_CANDIDATES])


def _is_editable(word: str) -> bool:
    return bool(_EDITABLE.fullmatch(word)) and not _NUMBER.fullmatch(word)


def _is_fragment(text: str, term: Term) -> bool:
    """Whether the term is part of a word whose rest is out of sight, or elided as in `'em`."""
    before, after = text[term.start - 1 : term.start], text[term.stop : term.stop + 2].ljust(2)
    return (
        (term.start == 0 and term.word[0].islower())
        or (after[0] in HYPHENS and after[1].isspace())
        or _RUNS_ON.search(text, max(term.start - 8, 0), term.start) is not None
        or before in ("'", "\u2019")
        or after[0] in "'\u2019"
    )


def _in_case_of(model: str, word: str) -> str:
    if sum(map(str.isupper, model)) > max(len(model) / 2, 1):
        return word.upper()
    return word.capitalize() if model[0].isupper() else word
