"""Takes sources into an archive's register. Nothing is read yet, and doing it twice is harmless."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sqlalchemy import Connection, Engine

from connectors.database import register
from connectors.database.scope import Scope, under
from connectors.sources.folders import survey
from connectors.sources.scans import examine, stamp_of
from connectors.sources.transcriptions import transcription_of
from flows.console import progress_bar
from lown_dsl.errors import InputError


def take_in(database: Engine, sources: Sequence[Path], workers: int) -> list[str]:
    """Give every page a row and its transcription. Returns what the user should be told."""
    found, scope = survey(sources), under(sources)
    with database.begin() as connection:
        register.forget_unopened(connection, scope)
        stamps = register.known_stamps(connection, scope)
        touched = [path for path in found.scans if stamps.get(str(path)) != (stamp_of(path) or "")]
        scans = {}
        with (
            progress_bar("Examining", len(touched), "files", brief=True) as advance,
            ThreadPoolExecutor(workers) as pool,
        ):
            for path, scan in zip(
                touched, pool.map(examine, touched, buffersize=4 * workers), strict=True
            ):
                scans[scan] = found.scans[path]
                advance()
        register.register(connection, scans)
        notes = _attach_transcriptions(connection, scope)
    if found.ignored:
        kinds = ", ".join(f"{count} {kind}" for kind, count in found.ignored.most_common(8))
        notes.append(f"Ignored {found.ignored.total()} file(s) that are not scans: {kinds}.")
    return notes


def _attach_transcriptions(connection: Connection, scope: Scope) -> list[str]:
    problems = []
    for path, stored in register.stored_transcriptions(connection, scope).items():
        if stamp_of(path) is None:
            continue  # the scan has left the folder, and its pages keep what they had
        try:
            texts = transcription_of(path, len(stored))
        except InputError as error:
            problems.append(f"Not scored: {error}")
            texts = [None] * len(stored)
        for (key, before), text in zip(stored.items(), texts, strict=True):
            if text != before:
                register.set_transcription(connection, key, text)
    return problems
