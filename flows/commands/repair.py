"""`lown repair`: existing OCR, from one file to another."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from connectors.formats import hipe
from connectors.formats.text import read_text, write_text
from flows.console import progress_bar, say
from flows.settings import Settings
from lown_dsl.document import EditState, Page, reading
from lown_dsl.errors import InputError, UsageError
from lown_dsl.repair import Editor, Repair, load_editor

_MARKUP = (".xml", ".alto", ".hocr", ".html", ".xhtml")


def repair_file(path: Path, output: Path | None, edits: Path | None, settings: Settings) -> int:
    places = [each.resolve() for each in (path, output, edits) if each]
    if len(set(places)) < len(places):
        raise UsageError(f"{path} is only read, and each output needs a file of its own.")
    if path.suffix.lower() in _MARKUP:
        raise InputError(f"{path} is markup. Give plain text or HIPE-OCRepair JSON Lines.")
    job = _Job(settings)
    text = job.repair_records(path) if hipe.is_hipe(path) else job.repair_pages(path)
    if output:
        write_text(output, text)
    else:
        sys.stdout.buffer.write(text.encode())
    if edits:
        write_text(edits, "".join(json.dumps(entry) + "\n" for entry in job.ledger))
    states = Counter(entry["state"] for entry in job.ledger)
    say(f"{states[EditState.APPLIED]} edit(s) applied, {states[EditState.SUGGESTED]} suggested.")
    for reason, count in job.abstentions.items():
        say(f"{count} text(s) left alone: {reason}.")
    return job.failures


class _Job:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.ledger: list[dict[str, object]] = []
        self.abstentions: Counter[str] = Counter()
        self.failures = 0

    @cached_property
    def _editor(self) -> Editor:
        """Loaded late, so that a file which cannot be read is refused at once."""
        return load_editor(self._settings.editor)

    def repair_pages(self, path: Path) -> str:
        pages = read_text(path, verbatim=True).split("\f")
        with progress_bar("Repairing", len(pages), "pages") as advance:
            for index, text in enumerate(pages):
                page = Page.from_text(text, self._settings.language)
                pages[index] = reading(page, self._repair(page, index + 1).edits).text
                advance()
        return "\f".join(pages)

    def repair_records(self, path: Path) -> str:
        records, lines = list(hipe.record_lines(path)), []
        with progress_bar("Repairing", len(records), "records") as advance:
            for line, place in records:
                try:
                    lines.append(self._repair_record(hipe.Record.parse(line, place)))
                except InputError as error:
                    say(f"Copied unchanged: {error}")
                    lines.append(line)
                    self.failures += 1
                advance()
        if self.failures == len(records):
            raise InputError(f"{path} has no HIPE-OCRepair record. Check that it is JSON Lines.")
        return "".join(line + "\n" for line in lines)

    def _repair_record(self, record: hipe.Record) -> str:
        page = Page.from_text(record.text(hipe.RAW), record.language or self._settings.language)
        text = hipe.output_text(page, self._repair(page, record.document_id))
        return record.line_with_output(text, f"lown-dsl {self._editor.label}")

    def _repair(self, page: Page, name: str | int) -> Repair:
        [repair] = self._editor.repair([page])
        self.ledger += [{"text": name, **asdict(edit)} for edit in repair.edits]
        if repair.abstention:
            self.abstentions[repair.abstention] += 1
        return repair
