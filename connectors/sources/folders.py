"""Finds the scans in folders."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from natsort import natsort_keygen, ns

from connectors.database.engine import DATABASE_NAME
from connectors.sources.transcriptions import TRANSCRIPTION_SUFFIXES

SCAN_SUFFIXES = {".pdf", ".tif", ".tiff", ".jpg", ".jpeg", ".jp2", ".j2k", ".png", ".webp"}
SCAN_SUFFIXES |= {".bmp", ".gif", ".pbm", ".pgm", ".ppm", ".pnm"}

natural_order = natsort_keygen(alg=ns.PATH | ns.IGNORECASE)


@dataclass
class Survey:
    scans: dict[Path, Path] = field(default_factory=dict)  # each with the source that holds it
    ignored: Counter[str] = field(default_factory=Counter)  # other files, by kind


def survey(sources: Iterable[Path]) -> Survey:
    """Every scan under the sources, once, in natural order.

    A folder that cannot be listed counts as a scan, so that it is recorded as failed.
    """
    found = Survey()
    visited: set[Path] = set()
    for source in sources:
        scans = _walk(source, visited, found.ignored) if source.is_dir() else [source]
        for path in sorted(scans, key=natural_order):
            found.scans.setdefault(path, source)
    return found


def _walk(source: Path, visited: set[Path], ignored: Counter[str]) -> list[Path]:
    scans: list[Path] = []
    for name, folders, files in os.walk(
        source, followlinks=True, onerror=lambda error: scans.append(Path(error.filename))
    ):
        folder = Path(name)
        # An archive's figure crops are not scans, and a link can lead round in a circle.
        if DATABASE_NAME in files or folder.resolve() in visited:
            folders.clear()
            continue
        visited.add(folder.resolve())
        ignored.update("hidden" for each in folders + files if _is_litter(each))
        folders[:] = sorted(each for each in folders if not _is_litter(each))
        for path in (folder / each for each in files if not _is_litter(each)):
            if path.suffix.lower() in SCAN_SUFFIXES:
                scans.append(path)
            elif not path.name.endswith(TRANSCRIPTION_SUFFIXES):
                ignored[path.suffix.lower() or "no extension"] += 1
    return scans


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
