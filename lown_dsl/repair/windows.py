"""Cuts a long run of tokens into windows that a model can take in one pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Window:
    """The tokens `start:stop`, run in order to read out those at `targets`."""

    start: int
    stop: int
    targets: tuple[int, ...]


def windows_around(
    targets: Sequence[int], length: int, *, size: int, margin: int
) -> Iterator[Window]:
    """Give each target, in rising order, one window with `margin` tokens on both its sides.

    Text that is far from every target is in no window, so a clean page costs little.
    """
    held: list[int] = []

    def window() -> Window:
        return Window(max(held[0] - margin, 0), min(held[-1] + margin + 1, length), tuple(held))

    for target in targets:
        if held and (target - held[0] + 2 * margin >= size or target - held[-1] > 2 * margin):
            yield window()
            held = []
        held.append(target)
    if held:
        yield window()
