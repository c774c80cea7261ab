"""The terminal: progress and messages go to stderr, results to stdout."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

LOG_EVERY_SECONDS = 15

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """File names and page text must not be able to steer a terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(message: str) -> None:
    _stderr.print(printable(message))


def show(result: str) -> None:
    print(printable(result), flush=True)


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{100 * share:.2f} %"


@contextmanager
def progress_bar(
    title: str, total: int, unit: str, *, brief: bool = False
) -> Iterator[Callable[[], None]]:
    """A bar with the time left, or a line now and then in a log. Call it after each item.

    A `brief` one leaves no trace if it ends quickly.
    """
    from rich import progress

    bar = progress.Progress(
        f"{title:<11}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        unit,
        progress.TimeElapsedColumn(),
        "gone,",
        progress.TimeRemainingColumn(),
        "left",
        console=_stderr,
        transient=brief,
        speed_estimate_period=600,
        disable=not (total and _stderr.is_interactive),
    )
    bar.add_task(title, total=total)
    task = bar.tasks[0]
    logged = time.monotonic()

    def advance() -> None:
        nonlocal logged
        bar.advance(task.id)
        due = (task.finished and not brief) or time.monotonic() - logged > LOG_EVERY_SECONDS
        if due and bar.disable:
            logged = time.monotonic()
            left = f", about {task.time_remaining:.0f} s left" if task.time_remaining else ""
            say(f"{title}: {task.completed:.0f}/{total} {unit}, {task.elapsed:.0f} s gone{left}")

    if bar.disable:
        yield advance
    else:
        with bar:
            yield advance
