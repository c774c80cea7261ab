"""HIPE-OCRepair JSON Lines: one record a line, with OCR text, truth and repaired text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from connectors.formats.text import read_text
from lown_dsl.document import Page, reading
from lown_dsl.errors import InputError
from lown_dsl.repair import Repair

RAW, TRUTH, OUTPUT = "ocr_hypothesis", "ground_truth", "ocr_postcorrection_output"

_LANGUAGES = {"en": "eng", "fr": "fra", "de": "deu"}
_LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=\n[a-z])")


@dataclass(frozen=True, slots=True)
class Record:
    fields: dict[str, Any]
    place: str  # file and line, for messages

    @classmethod
    def parse(cls, line: str, place: str) -> Record:
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place} is not JSON ({error}). Put one record a line.") from error
        if not isinstance(fields, dict):
            raise InputError(f"{place} is not a JSON object. Put one record a line.")
        return cls(fields, place)

    @property
    def document_id(self) -> str:
        return str(self._get("document_metadata", "document_id"))

    @property
    def language(self) -> str | None:
        code = str(self._get("document_metadata", "language") or "").lower().partition("-")[0]
        return _LANGUAGES.get(code, code) or None

    @property
    def is_excluded(self) -> bool:
        return self._get(TRUTH, "exclude_from_icdar_evaluation") is True

    def has(self, layer: str) -> bool:
        return isinstance(self._get(layer, "transcription_unit"), str)

    def text(self, layer: str) -> str:
        if not self.has(layer):
            raise InputError(f"{self.place} has no {layer}.transcription_unit. Add that text.")
        return str(self._get(layer, "transcription_unit"))

    def line_with_output(self, text: str, system: str) -> str:
        output = {"transcription_unit": text, "ocr_postcorrection_system": system}
        # ASCII escapes keep U+2028 and its kin from splitting a record in other readers.
        return json.dumps({**self.fields, OUTPUT: output})

    def _get(self, section: str, key: str) -> object:
        found = self.fields.get(section)
        return found.get(key) if isinstance(found, dict) else None


def is_hipe(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json"))


def record_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not empty, with its place."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield line, f"{path}, line {number},"


def read_records(path: Path) -> list[Record]:
    return [Record.parse(line, place) for line, place in record_lines(path)]


def output_text(page: Page, repair: Repair) -> str:
    """The reading in this format's notation. A text that the editor left alone stays as it came."""
    return page.text if repair.abstention else with_soft_hyphens(reading(page, repair.edits).text)


def with_soft_hyphens(text: str) -> str:
    """Write the hyphen of a word that runs on to the next line as this format does."""
    return _LINE_END_HYPHEN.sub("¬", text)
