"""Words an archive's state for people."""

import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from connectors.database.engine import DATABASE_NAME
from connectors.database.overview import POOR_CONFIDENCE, Overview, Quality
from flows.console import percent
from flows.settings import DEFAULT_ARCHIVE

MOST_LISTED = 20
_STATUSES = ("done", "blank", "failed", "pending")


def totals(state: Overview) -> str:
    pages = ", ".join(f"{state.pages[each]} {each}" for each in _STATUSES)
    edits = ", ".join(f"{count} {name}" for name, count in state.edits.items() if count)
    lines = [f"Pages    {sum(state.pages.values())} received: {pages}"]
    if state.pages_poorly_read:
        lines.append(
            f"         {state.pages_poorly_read} read poorly (confidence under {POOR_CONFIDENCE}): "
            "check their language and which way up they are"
        )
    lines += [
        f"Edits    {edits or 'none'}",
        *(
            f"         {count} page(s) left alone: {why}"
            for why, count in state.abstentions.items()
        ),
    ]
    if state.pages_unrepaired:
        lines.append(f"         {state.pages_unrepaired} page(s) skipped repair")
    lines.append(f"Figures  {state.figures} found, {state.figures_described} described")
    lines += _scores(state.quality)
    if state.failures:
        failures = [
            f"  {each.source_path}, page {each.page_in_file}: {each.reason}"
            for each in state.failures
        ]
        lines += ["", "Failed", *_shortened(failures)]
    return "\n".join(lines)


def documents(state: Overview) -> str:
    def row(cells: Iterable[object], name: str) -> str:
        return "".join(f"{cell:>8}" for cell in cells) + f"  {name}"

    rows = [
        row((counts[each] for each in _STATUSES), name) for name, counts in state.documents.items()
    ]
    return "\n".join([row(_STATUSES, "document"), *_shortened(rows)])


def next_steps(archive: Path) -> str:
    folder = archive.relative_to(Path.cwd()) if archive.is_relative_to(Path.cwd()) else archive
    option = "" if folder == DEFAULT_ARCHIVE else f" --archive {shlex.quote(str(folder))}"
    query = "SELECT raw, repaired, state FROM v_edits LIMIT 20"
    return (
        f"\nNext\n  {command()} status{option}\n"
        f'  python3 -m sqlite3 {shlex.quote(str(folder / DATABASE_NAME))} "{query}"'
    )


def command() -> str:
    """What the user typed to get here. The checkout's launcher passes its own name."""
    return os.environ.get("LOWN_COMMAND", "lown")


def _scores(quality: Quality | None) -> list[str]:
    if quality is None:
        return ["Scores   none: they need a transcription, NAME.gt.txt, beside a scan"]
    return [
        f"Scores   wMER {percent(quality.wmer_raw)} raw, {percent(quality.wmer)} after repair "
        f"(mean of {quality.pages_scored} transcribed page(s))",
        f"         clean kept {percent(quality.clean_kept)}; {quality.words_fixed} word(s) fixed, "
        f"{quality.words_broken} broken; {quality.pages_worse} page(s) made worse",
    ]


def _shortened(lines: Sequence[str]) -> list[str]:
    more = len(lines) - MOST_LISTED
    rest = [f"  and {more} more, listed by: {command()} status --json"] if more > 0 else []
    return [*lines[:MOST_LISTED], *rest]
