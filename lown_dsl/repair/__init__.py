"""Editors: models that propose edits over a page's raw words, and never free text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from lown_dsl.checkpoint import COMPACT_EDITOR
from lown_dsl.document import Edit, Page


@dataclass(frozen=True, slots=True)
class Repair:
    """What an editor made of one page."""

    edits: tuple[Edit, ...] = ()
    abstention: str | None = None  # why the page was left alone


class Editor(Protocol):
    @property
    def label(self) -> str:
        """The model's name and revision."""

    def repair(self, pages: Sequence[Page]) -> list[Repair]:
        """One result for each page. Edits do not overlap."""


def load_editor(model: str = COMPACT_EDITOR) -> Editor:
    """The editor for a model, given by hub name or folder."""
    from lown_dsl.repair.compact import CompactEditor  # importing torch takes seconds
    from lown_dsl.repair.encoder import MaskedEncoder

    return CompactEditor(MaskedEncoder.load(model))
