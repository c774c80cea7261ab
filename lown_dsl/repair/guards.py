"""Limits on what any editor may change without asking."""

from __future__ import annotations

import re

_NEGATIONS = "no not nor never none neither nothing nobody nowhere cannot without"
_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million"
)
_DATES = (
    "january february march april june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
# Each is a look-alike away from a modern word, which models trained on modern text prefer.
_OLD_OR_DIALECT = re.compile(
    r"thou|thee|thy|thine|ye|wilt|shalt|hast|hath|dost|doth|wast|wert|ere|nay|oft|shew[a-z]*|sate"
    r"|ter|fer|yer|dat|de|dey|dem|dis|sech|mek|tek|wuz|wus|git|kin|ole|mo|sez|ez|hev|hed|ef"
    r"|ane|ain|nae|sae|tae|hae|hame|mair|frae|wha|weel|ony|mony"
)
_DIGIT_AT_EDGE = re.compile(r"\b\d|\d\b")  # the nought in `h0use` is no number
_ROMAN_NUMERAL = re.compile(r"\b(?:[IVXLC]{2,}|[ivx]{2,})\b")
_WEIGHTY = {
    word: f"changes a {kind}"
    for kind, words in (("negation", _NEGATIONS), ("number", _NUMBERS), ("date", _DATES))
    for word in words.split()
}


def reason_to_ask(raw: str, repaired: str) -> str | None:
    """Why a person should decide this change: if wrong, it would mislead and look right."""
    if _DIGIT_AT_EDGE.search(raw) or any(map(_ROMAN_NUMERAL.search, (raw, repaired))):
        return "changes a number"
    if _OLD_OR_DIALECT.fullmatch(raw.lower()):
        return "may be an old or dialect word"
    changed = set(raw.lower().split()) ^ set(repaired.lower().split())
    return next((_WEIGHTY[word] for word in sorted(changed) if word in _WEIGHTY), None)
