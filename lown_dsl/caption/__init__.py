"""Captioners: models that say in words what a picture shows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from lown_dsl.checkpoint import COMPACT_CAPTIONER

if TYPE_CHECKING:
    from PIL import Image


@dataclass(frozen=True, slots=True)
class Picture:
    """An image to describe, and the question to ask of it in place of the captioner's own."""

    image: Image.Image
    prompt: str | None = None


@dataclass(frozen=True, slots=True)
class Description:
    text: str
    details: Mapping[str, object] = field(default_factory=dict)  # how it was decoded, as JSON


class Captioner(Protocol):
    @property
    def label(self) -> str:
        """The model's name and revision."""

    def describe(self, pictures: Sequence[Picture]) -> list[Description]:
        """One description for each picture."""


def load_captioner(model: str = COMPACT_CAPTIONER, length: int | None = None) -> Captioner:
    """The captioner for a model, given by hub name or folder. `length` caps its tokens."""
    from lown_dsl.caption.compact import CompactCaptioner  # importing torch takes seconds

    return CompactCaptioner.load(model, length)
