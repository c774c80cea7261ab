"""Which words a language has, how common they are, and which lie near a misread one."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from wordfreq import get_frequency_dict

# Below this frequency, word lists gathered from the web hold more misprints than words.
RAREST_CANDIDATE = 1.5e-7
COMMON = 3e-6
SHORT_BUT_REAL = 2e-5
FUNCTION_WORD = 2e-3
UNLISTED_SHARE = 0.02  # of running text: names, dialect, old and technical words


class Lexicon:
    """Lower-case words with their shares of running text."""

    def __init__(self, frequencies: Mapping[str, float]) -> None:
        self._frequencies = frequencies
        self._candidates: defaultdict[int, list[str]] = defaultdict(list)
        for word, frequency in frequencies.items():
            if frequency >= RAREST_CANDIDATE and word.isascii() and word.isalpha():
                self._candidates[len(word)].append(word)
        self._trigrams = Counter(
            trigram
            for words in self._candidates.values()
            for word in words
            for trigram in _trigrams(word)
        )
        self._bigrams: Counter[str] = Counter()
        for trigram, count in self._trigrams.items():
            self._bigrams[trigram[:2]] += count

    @classmethod
    def english(cls) -> Lexicon:
        return cls(get_frequency_dict("en"))

    def frequency(self, word: str) -> float:
        return self._frequencies.get(word, 0.0)

    def is_candidate(self, word: str) -> bool:
        return self.frequency(word) >= RAREST_CANDIDATE and word.isalpha()

    def is_common(self, word: str) -> bool:
        return self.frequency(word) >= COMMON

    def is_legible(self, word: str) -> bool:
        """Whether the word is evidence of prose. Noise is full of rare short words."""
        return self.frequency(word) >= (COMMON if len(word) > 3 else SHORT_BUT_REAL)

    def is_foreign(self, words: Sequence[str]) -> bool:
        """Whether a text lacks the small words that make up a third of any English prose."""
        small = sum(len(word) > 1 and self.frequency(word) >= FUNCTION_WORD for word in words)
        return len(words) >= 20 and small < 0.05 * len(words)

    def chance(self, word: str) -> float:
        """How often the word is printed. An unlisted one is judged by how English it looks."""
        spelling = math.prod(
            (self._trigrams[trigram] + 0.1) / (self._bigrams[trigram[:2]] + 5)
            for trigram in _trigrams(word)
        )
        return self.frequency(word) + UNLISTED_SHARE * spelling

    def near(self, word: str) -> Iterator[str]:
        """Words a few letters away. A longer word may be further off and still be recognised."""
        distance = 1 if len(word) < 4 else 2 if len(word) < 8 else 3
        for length in range(len(word) - min(distance, 2), len(word) + 2):
            for match, _, _ in process.extract(
                word,
                self._candidates.get(length, ()),
                scorer=Levenshtein.distance,
                score_cutoff=distance,
                limit=20,
            ):
                yield match


def _trigrams(word: str) -> Iterator[str]:
    padded = f"^^{word}$"
    return (padded[start : start + 3] for start in range(len(word) + 1))
