"""Reads the transcription that lies beside a scan."""

import os
import unicodedata
from pathlib import Path

from connectors.formats.page_texts import read_pages_matching

TRANSCRIPTION_SUFFIXES = (".gt.txt", ".gt.xml")


def transcription_of(scan: Path, page_count: int) -> list[str | None]:
    """The true text of each page of the scan. A page left empty counts as not transcribed."""
    path = next(filter(os.path.exists, map(scan.with_suffix, TRANSCRIPTION_SUFFIXES)), None)
    if path is None:
        return [None] * page_count
    texts = read_pages_matching(path, scan.name, page_count)
    return [unicodedata.normalize("NFC", text).strip() or None for text in texts]
