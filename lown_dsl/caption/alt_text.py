"""Trims a model's answer to what serves as alt text."""

from __future__ import annotations

import re

MOST_SENTENCES = 2

_PREAMBLE = re.compile(
    r"(?:in )?(?:this|the) (?:image|picture),? "
    r"(?:(?:we|i) can see|there (?:is|are)|is of|is|shows|depicts|features|contains) "
    r"|(?:this|it) is (?=an? )",
    re.IGNORECASE,
)
_FILLER = re.compile(r"(?:We|I) can (?:also )?see ")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[.!?][\"\u201d])\s+(?=[A-Z])")


def as_alt_text(answer: str) -> str:
    """The first whole sentences on one line, with no preamble and no repeat."""
    answer = " ".join(answer.replace("\0", " ").split())
    if preamble := _PREAMBLE.match(answer):
        answer = answer[preamble.end() :]
    sentences = list(dict.fromkeys(_BETWEEN_SENTENCES.split(answer)))
    if len(sentences) > 1 and not sentences[-1].rstrip('"\u201d').endswith((".", "!", "?")):
        sentences.pop()
    kept = [sentences[0], *(each for each in sentences[1:] if not _FILLER.match(each))]
    text = " ".join(kept[:MOST_SENTENCES])
    return text[:1].upper() + text[1:]
