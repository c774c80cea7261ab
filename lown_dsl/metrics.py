"""How far a text is from its transcription, as the HIPE-OCRepair 2026 competition measures it."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Levenshtein

from lown_dsl.document import LINE_END_HYPHEN

BOOTSTRAP_SAMPLES = 10_000
# Beyond this length a text is aligned in a widening band, which is many times faster. It finds as
# few errors, but can break a tie differently from the official scorer.
LONG_TEXT = 50_000

# The last two are how the competition's transcriptions mark a word that runs on to the next line.
_EQUIVALENTS = {
    "ß": "ss",
    "ꝛ": "r",
    "œ": "oe",
    "æ": "ae",
    "a\u0364": "ä",
    "o\u0364": "ö",
    "u\u0364": "ü",
    "—\n": "",
    "¬\n": "",
}
_LETTERS_OR_DIGITS = re.compile(r"[^\W_]+")
_BROKEN_WORD = re.compile(rf"(?<=\S){LINE_END_HYPHEN}")


@dataclass(frozen=True, slots=True)
class Counts:
    """An alignment of a text with its transcription, in words or in characters."""

    hits: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float:
        """The match error rate. Two empty texts match."""
        return self.errors / (self.hits + self.errors) if self.errors else 0.0


@dataclass(frozen=True, slots=True)
class Score:
    """One text against its transcription, before repair (`raw_`) and after."""

    raw_words: Counts
    words: Counts
    raw_characters: Counts
    characters: Counts
    fixed: int  # truth words that only the repaired text has right
    broken: int  # truth words that only the raw text had right

    @property
    def clean_kept(self) -> float | None:
        return _share_kept(self.raw_words.hits, self.broken)

    @property
    def pcis(self) -> float:
        """The relative gain in word accuracy; where nothing was right before, the accuracy."""
        before, after = 1 - self.raw_words.rate, 1 - self.words.rate
        return (after - before) / before if before else after


@dataclass(frozen=True, slots=True)
class Summary:
    """Many scores in one. Rates are means over texts unless named pooled."""

    texts: int
    wmer_raw: float
    wmer: float
    wmer_raw_pooled: float
    wmer_pooled: float
    cmer_raw: float
    cmer: float
    clean_kept: float | None  # pooled
    words_fixed: int
    words_broken: int
    texts_worse: int
    pcis: float
    pcis_interval: tuple[float, float]  # 95 %


def normalised_words(text: str) -> list[str]:
    """The words that are compared: in lower case, without punctuation."""
    text = text.lower()
    for form, equivalent in _EQUIVALENTS.items():
        text = text.replace(form, equivalent)
    return _LETTERS_OR_DIGITS.findall(text)


def score(truth: str, raw: str, repaired: str) -> Score:
    """Score texts exactly as the competition does."""
    truth_words, raw_words, repaired_words = map(normalised_words, (truth, raw, repaired))
    words_before, right_before = _align(truth_words, raw_words)
    words_after, right_after = _align(truth_words, repaired_words)
    # Where columns were read out of order, one edit can tip the whole alignment to another column.
    # A word that repair did not touch is neither fixed nor broken by that.
    untouched = _align(raw_words, repaired_words)[1]
    untouched_after = set(untouched.values())
    only_before = right_before.keys() - right_after.keys()
    only_after = right_after.keys() - right_before.keys()
    return Score(
        raw_words=words_before,
        words=words_after,
        raw_characters=_align(" ".join(truth_words), " ".join(raw_words))[0],
        characters=_align(" ".join(truth_words), " ".join(repaired_words))[0],
        fixed=sum(right_after[place] not in untouched_after for place in only_after),
        broken=sum(right_before[place] not in untouched for place in only_before),
    )


def score_page(truth: str, raw: str, repaired: str) -> Score:
    """Score a page. Transcribers differ on line-end hyphens, so all three texts lose them first."""

    def unbroken(text: str) -> str:
        return _BROKEN_WORD.sub("", unicodedata.normalize("NFC", text).replace("—\n", "— "))

    return score(unbroken(truth), unbroken(raw), unbroken(repaired))


def summarise(scores: Sequence[Score]) -> Summary:
    """Combine one or more scores."""
    broken = sum(each.broken for each in scores)
    gains = [each.pcis for each in scores]
    return Summary(
        texts=len(scores),
        wmer_raw=fmean(each.raw_words.rate for each in scores),
        wmer=fmean(each.words.rate for each in scores),
        wmer_raw_pooled=_pooled_rate([each.raw_words for each in scores]),
        wmer_pooled=_pooled_rate([each.words for each in scores]),
        cmer_raw=fmean(each.raw_characters.rate for each in scores),
        cmer=fmean(each.characters.rate for each in scores),
        clean_kept=_share_kept(sum(each.raw_words.hits for each in scores), broken),
        words_fixed=sum(each.fixed for each in scores),
        words_broken=broken,
        texts_worse=sum(each.words.rate > each.raw_words.rate for each in scores),
        pcis=fmean(gains),
        pcis_interval=_bootstrap_interval(gains),
    )


def _align(truth: Sequence[str], text: Sequence[str]) -> tuple[Counts, dict[int, int]]:
    """The counts of the cheapest alignment, and its hits: places in `truth` to places in `text`."""
    operations = Levenshtein.editops(truth, text, score_hint=64 if len(truth) > LONG_TEXT else None)
    kinds = Counter(operation.tag for operation in operations)
    hits = {
        block.a + step: block.b + step
        for block in operations.as_matching_blocks()
        for step in range(block.size)
    }
    return Counts(len(hits), kinds["replace"], kinds["delete"], kinds["insert"]), hits


def _share_kept(clean: int, broken: int) -> float | None:
    return 1 - broken / clean if clean else None


def _pooled_rate(counts: Sequence[Counts]) -> float:
    errors = sum(each.errors for each in counts)
    return Counts(hits=sum(each.hits for each in counts), substitutions=errors).rate


def _bootstrap_interval(values: Sequence[float]) -> tuple[float, float]:
    """The central 95 % of resampled means. Seeded, so that a report can be reproduced."""
    generator, sample = np.random.default_rng(0), np.asarray(values)
    means = [generator.choice(sample, len(sample)).mean() for _ in range(BOOTSTRAP_SAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)
