"""Turns changes to stretches of a page's text into edits over its whole words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lown_dsl.document import Edit, EditState, Page, text_of


@dataclass(frozen=True, slots=True)
class Change:
    """New text for `page.text[start:stop]`, a stretch that begins and ends inside words."""

    start: int
    stop: int
    text: str
    confidence: float
    held_back: str | None = None  # why it may only be suggested


def edits_from_changes(page: Page, changes: Iterable[Change], model: str) -> tuple[Edit, ...]:
    """One edit for each run of words that the changes touch. The changes do not overlap."""
    groups: list[list[Change]] = []
    for change in sorted(changes, key=lambda change: change.start):
        if groups and page.position_at(change.start) == page.position_at(groups[-1][-1].stop - 1):
            groups[-1].append(change)
        else:
            groups.append([change])
    return tuple(_edit(page, group, model) for group in groups)


def _edit(page: Page, changes: Sequence[Change], model: str) -> Edit:
    start, stop = page.position_at(changes[0].start), page.position_at(changes[-1].stop - 1) + 1
    raw = text_of(page.words[start:stop])
    pieces, done = [], page.offsets[start]
    for change in changes:
        pieces += [page.text[done : change.start], change.text]
        done = change.stop
    pieces.append(page.text[done : page.offsets[start] + len(raw)])
    reason = next((change.held_back for change in changes if change.held_back), None)
    return Edit(
        start=start,
        stop=stop,
        raw=raw,
        repaired="".join(pieces),
        confidence=min(change.confidence for change in changes),
        model=model,
        state=EditState.SUGGESTED if reason else EditState.APPLIED,
        reason=reason,
    )
