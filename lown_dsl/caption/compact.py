"""The compact captioner: a small open vision-language model, decoded greedily on the CPU."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import torch
from transformers import AutoModelForImageTextToText, AutoProcessor

from lown_dsl.caption import Description, Picture
from lown_dsl.caption.alt_text import as_alt_text
from lown_dsl.checkpoint import open_checkpoint

# Asked for detail or for a caption, a model this small invents names and dates.
PROMPT = "Describe this picture briefly."
LENGTH = 48
PICTURES_PER_BATCH = 4


@dataclass(frozen=True)
class CompactCaptioner:
    model: Any
    processor: Any
    label: str
    length: int

    @classmethod
    def load(cls, model: str, length: int | None = None) -> CompactCaptioner:
        with open_checkpoint(model) as checkpoint:
            folder = checkpoint.folder
            network = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
            # Tiling an image costs up to seventeen times as much.
            processor = AutoProcessor.from_pretrained(folder, do_image_splitting=False)
            processor.tokenizer.padding_side = "left"
            return cls(network, processor, checkpoint.label, length or LENGTH)

    def describe(self, pictures: Sequence[Picture]) -> list[Description]:
        batches = batched(pictures, PICTURES_PER_BATCH)
        return [description for batch in batches for description in self._describe(batch)]

    @torch.inference_mode()
    def _describe(self, pictures: Sequence[Picture]) -> list[Description]:
        inputs = self.processor(
            text=[self._chat(picture.prompt or PROMPT) for picture in pictures],
            images=[[picture.image.convert("RGB")] for picture in pictures],
            padding=True,
            return_tensors="pt",
        )
        tokens = self.model.generate(**inputs, do_sample=False, max_new_tokens=self.length)
        answers = self.processor.batch_decode(
            tokens[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True
        )
        return [Description(as_alt_text(answer)) for answer in answers]

    def _chat(self, prompt: str) -> str:
        content = [{"type": "image"}, {"type": "text", "text": prompt}]
        messages = [{"role": "user", "content": content}]
        return str(self.processor.apply_chat_template(messages, add_generation_prompt=True))
