"""A pretrained masked encoder that says which words fit the holes in a text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from lown_dsl.checkpoint import open_checkpoint
from lown_dsl.repair.terms import running_text
from lown_dsl.repair.windows import Window, windows_around

WINDOW_TOKENS = 256
MARGIN_TOKENS = 24
WINDOWS_PER_BATCH = 4


@dataclass(frozen=True, slots=True)
class Hole:
    """`text[start:stop]`, to be hidden, and the words whose chances there are wanted."""

    start: int
    stop: int
    words: tuple[str, ...]


type Fit = dict[str, float]
"""The chance of a word in a hole, for each of its cases that is one token. It may be empty."""


@dataclass(frozen=True)
class MaskedEncoder:
    model: Any
    tokenizer: Any
    label: str

    @classmethod
    def load(cls, model: str) -> MaskedEncoder:
        with open_checkpoint(model) as checkpoint:
            network = AutoModelForMaskedLM.from_pretrained(checkpoint.folder, dtype=torch.float32)
            return cls(network, AutoTokenizer.from_pretrained(checkpoint.folder), checkpoint.label)

    def fits(self, text: str, holes: Sequence[Hole]) -> list[list[Fit]]:
        """For each hole, how well each of its words fits there.

        All holes are hidden at once, and each window of the text takes one forward pass.
        """
        if not holes:
            return []
        tokens, places, spaced = self._mask(text, holes)
        wanted = {
            place: [self._single_tokens(word, space) for word in hole.words]
            for place, hole, space in zip(places, holes, spaced, strict=True)
        }
        windows = sorted(
            windows_around(places, len(tokens), size=WINDOW_TOKENS, margin=MARGIN_TOKENS),
            key=lambda window: window.stop - window.start,
        )
        found: dict[int, list[Fit]] = {}
        for batch in batched(windows, WINDOWS_PER_BATCH):
            targets = [place for window in batch for place in window.targets]
            for place, row in zip(targets, self._predict(tokens, batch), strict=True):
                found[place] = [
                    {form: float(row[token]) for form, token in forms.items()}
                    for forms in wanted[place]
                ]
        return [found[place] for place in places]

    def _mask(self, text: str, holes: Sequence[Hole]) -> tuple[list[int], list[int], list[bool]]:
        """The tokens, where the masks are, and which of them stand for a space and a word."""
        starts = [0, *(hole.stop for hole in holes)]
        stops = [*(hole.start for hole in holes), len(text)]
        between = [
            running_text(text[start:stop]) for start, stop in zip(starts, stops, strict=True)
        ]
        *pieces, last = self._encode([piece.rstrip() for piece in between])
        tokens: list[int] = []
        places = []
        for piece in pieces:
            tokens += [*piece, self.tokenizer.mask_token_id]
            places.append(len(tokens) - 1)
        return tokens + last, places, [piece.endswith(" ") for piece in between[:-1]]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        # A page that prints "[MASK]" means those six characters.
        encoded = self.tokenizer(
            texts, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return list(encoded["input_ids"])

    def _single_tokens(self, word: str, spaced: bool) -> dict[str, int]:
        """The tokens that spell the whole word. Old print is free with capitals, so any case."""
        forms = sorted({word, word.lower(), word.capitalize()})
        spellings = self._encode([" " * spaced + form for form in forms])
        return {form: ids[0] for form, ids in zip(forms, spellings, strict=True) if len(ids) == 1}

    @torch.inference_mode()
    def _predict(self, tokens: list[int], windows: Sequence[Window]) -> torch.Tensor:
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [[first, *tokens[window.start : window.stop], last] for window in windows]
        inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt")  # [windows, tokens]
        masked = inputs["input_ids"].new_zeros(inputs["input_ids"].shape, dtype=torch.bool)
        for row, window in enumerate(windows):
            masked[row, [1 + place - window.start for place in window.targets]] = True
        # The vocabulary head is a quarter of the work, so only the masks go through it.
        head = self.model.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, hidden: (hidden[0][masked],)):
            logits: torch.Tensor = self.model(**inputs).logits  # [masks, vocabulary]
        return logits.softmax(-1)
