"""Reads the transcription that lies beside a scan."""

import os
import unicodedata
from pathlib import Path

from connectors.formats.layout_xml import read_page_texts
from connectors.formats.text import read_text, split_pages
from lown_dsl.errors import InputError

TRANSCRIPTION_SUFFIXES = (".gt.txt", ".gt.xml")


def transcription_of(scan: Path, page_count: int) -> list[str | None]:
    """The true text of each page of the scan. A page left empty counts as not transcribed."""
    plain, layout = (scan.with_suffix(suffix) for suffix in TRANSCRIPTION_SUFFIXES)
    if os.path.exists(plain):
        path, texts = plain, split_pages(read_text(plain), page_count)
    elif os.path.exists(layout):
        path, texts = layout, read_page_texts(layout)
    else:
        return [None] * page_count
    if len(texts) != page_count:
        raise InputError(
            f"{path} has {len(texts)} page(s) but {scan.name} has {page_count}. "
            "Put one form feed between each page and the next."
        )
    return [unicodedata.normalize("NFC", text).strip() or None for text in texts]
