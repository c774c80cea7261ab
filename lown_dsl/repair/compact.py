"""The compact editor: hide the doubtful words, run an encoder once, change only what is sure."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence

from lown_dsl.document import Page
from lown_dsl.repair import Repair
from lown_dsl.repair.changes import Change, edits_from_changes
from lown_dsl.repair.confusions import looks_alike
from lown_dsl.repair.doubts import Doubt, DoubtFinder, Option
from lown_dsl.repair.encoder import Fit, Hole, MaskedEncoder
from lown_dsl.repair.guards import reason_to_ask
from lown_dsl.repair.lexicon import Lexicon
from lown_dsl.repair.terms import Term, find_terms

APPLY_FROM = 0.9
SUGGEST_FROM = 0.5
# The encoder can rule a word out wrongly, so plain frequency keeps this share of the say.
PRIOR_SHARE = 0.03
# A word that Tesseract is sure of is this many times likelier to be right.
SURE_READING = 0.9
SURE_READING_ODDS = 10.0
# Context can favour a rival, but not a real word of several tokens: `boars` would lose to `bears`.
UNSEEN_WORD_ODDS = 20.0
# Of the terms around a word, the share that must be common English for context to mean anything.
LEGIBLE_SHARE = 0.55
NEIGHBOURS = 12

_SOUND_ALIKE = str.maketrans("eiouyzc", "aaaaass")


class CompactEditor:
    def __init__(self, encoder: MaskedEncoder) -> None:
        self.label = encoder.label
        self._encoder = encoder
        self._lexicon = Lexicon.english()
        self._finder = DoubtFinder(self._lexicon)

    def repair(self, pages: Sequence[Page]) -> list[Repair]:
        # Pages share no batch, so a page's edits never depend on which pages came with it.
        return [self._repair(page) for page in pages]

    def _repair(self, page: Page) -> Repair:
        if page.language != "eng":
            return Repair(abstention=f"the editor knows only English, not '{page.language}'")
        terms = find_terms(page.text)
        words = [term for term in terms if not term.word.isdigit()]
        if self._lexicon.is_foreign([term.word.lower() for term in words]):
            return Repair(abstention="the text does not read as English")
        doubts = [
            doubt
            for doubt in self._finder.doubts(page.text, terms)
            if self._is_legible_around(doubt.term, words)
        ]
        holes = [
            Hole(doubt.term.start, doubt.term.stop, tuple(each.word for each in doubt.options))
            for doubt in doubts
        ]
        changes = (
            self._decide(page, doubt, fits)
            for doubt, fits in zip(doubts, self._encoder.fits(page.text, holes), strict=True)
        )
        return Repair(edits_from_changes(page, filter(None, changes), self.label))

    def _is_legible_around(self, term: Term, words: Sequence[Term]) -> bool:
        place = bisect_left(words, term.start, key=lambda word: word.start)
        around = [
            word.word.lower()
            for word in words[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
            if word != term
        ]
        legible = sum(map(self._lexicon.is_legible, around))
        return legible >= max(LEGIBLE_SHARE * len(around), 1)

    def _decide(self, page: Page, doubt: Doubt, fits: Sequence[Fit]) -> Change | None:
        """Bayes' rule over the options: the fit in context times the chance of the misreading."""
        term = doubt.term
        raw, *rivals = map(_weight, doubt.options, fits)
        word = page.words[page.position_at(term.start)]
        if (word.confidence or 0) >= SURE_READING:
            raw *= SURE_READING_ODDS
        if not fits[0] and self._lexicon.is_candidate(term.word.lower()):
            raw *= UNSEEN_WORD_ODDS
        winner = 1 + rivals.index(max(rivals))
        best = _cased(doubt.options[winner].word, term.word, fits[winner])
        confidence = max(rivals) / (raw + sum(rivals))
        if confidence < SUGGEST_FROM:
            return None
        held_back = (
            reason_to_ask(doubt.raw.word, best)
            or self._reason_to_believe_print(term.word, best)
            or ("not sure enough" if confidence < APPLY_FROM else None)
        )
        return Change(term.start, term.stop, term.respelled(best), confidence, held_back)

    def _reason_to_believe_print(self, raw: str, repaired: str) -> str | None:
        """Context cannot tell `staid` or `Hamburgh` from an OCR error. The letters' shapes can."""
        read, printed = raw.lower(), repaired.lower()
        if printed.replace(" ", "") == read:
            return None
        alike = looks_alike(printed, read)
        sounds_alike = read.translate(_SOUND_ALIKE) == printed.translate(_SOUND_ALIKE)
        if raw[0].isupper():
            variant = sounds_alike and len(read) > 4  # `Potterson` beside `Patterson`
            sure = alike and self._lexicon.is_common(printed) and not variant
            return None if sure else "may be a name"
        # Old spellings differ in length or in letters that sound alike: `publick`, `indorsed`.
        no_spelling = len(read) == len(printed) and not sounds_alike
        if alike or (no_spelling and not self._lexicon.frequency(read)):
            return None
        return "may be spelled as printed"


def _cased(word: str, raw: str, fit: Fit) -> str:
    """A misread first letter says nothing of its case (`Jong` for `long`), so context decides."""
    if fit and word[0] != raw[0] and not word.isupper():
        return max(fit, key=fit.__getitem__)
    return word


def _weight(option: Option, fit: Fit) -> float:
    """One mask says nothing about a word of several tokens, which keeps its plain frequency."""
    chance = option.prior
    if fit:
        chance = (1 - PRIOR_SHARE) * sum(fit.values()) + PRIOR_SHARE * option.prior
    return chance * math.exp(-option.cost)
