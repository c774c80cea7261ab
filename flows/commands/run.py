"""`lown run`: the main job."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Engine

from connectors.database import register
from connectors.database.engine import open_database
from connectors.database.overview import overview
from connectors.database.pending import pages_needing
from connectors.database.scope import Scope, under
from connectors.ocr.tesseract import find_tesseract
from connectors.sources.scans import storable
from flows import summary
from flows.console import say, show
from flows.intake import take_in
from flows.orchestration import prefect_session
from flows.settings import Settings
from flows.stages import stages_for
from lown_dsl.errors import InputError, SetupError, UsageError


def run_sources(sources: Sequence[Path], settings: Settings, *, retry_failed: bool = False) -> int:
    failures = process(sources, settings, retry_failed=retry_failed)
    show(summary.next_steps(settings.archive))
    return failures


def process(sources: Sequence[Path], settings: Settings, *, retry_failed: bool = False) -> int:
    """Do what is pending under the sources and print the summary. Returns the failed pages."""
    started = time.monotonic()
    # A link to a file keeps its own name and place, beside its transcription.
    sources = [
        each.resolve() if each.is_dir() else each.parent.resolve() / each.name for each in sources
    ]
    if settings.archive in sources:
        raise UsageError(f"{settings.archive} is a source. Choose another --archive folder.")
    if misnamed := [storable(each) for each in sources if storable(each) != each]:
        raise UsageError(f"The name {misnamed[0]} is not valid UTF-8. Rename it.")
    find_tesseract(settings.language, settings.ocr_timeout)
    scope = under(sources)
    with _sole_use(settings.archive), open_database(settings.archive) as database:
        if retry_failed:
            with database.begin() as connection:
                register.retry_failed(connection, scope)
        for note in take_in(database, sources, settings.workers):
            say(note)
        if waiting := _pages_waiting(database, scope, settings):
            say(f"{waiting} page(s) to process. Starting Prefect.")
            _run_flow(sources, settings)
            say(f"Finished in {time.monotonic() - started:.0f} s.")
        with database.connect() as connection:
            result = overview(connection, scope)
    if not result.documents:
        raise InputError(
            f"Found no images or PDFs in {', '.join(map(str, sources))}. Check the path."
        )
    if not waiting:
        say("Nothing new to process.")
    for language, count in result.languages.items():
        if language != settings.language:
            say(f"{count} page(s) stay as read in '{language}'. A new --archive rereads them.")
    show(summary.totals(result))
    return len(result.failures)


def _pages_waiting(database: Engine, scope: Scope, settings: Settings) -> int:
    with database.connect() as connection:
        needs = (stage.need for stage in stages_for(settings))
        return len({key for need in needs for key in pages_needing(connection, need, scope)})


def _run_flow(sources: Sequence[Path], settings: Settings) -> None:
    try:
        with prefect_session(settings.archive):
            from flows.pipeline import process_archive

            process_archive(list(sources), settings)
    except BaseException:
        say("Stopped early. What was finished is stored, and the same command does the rest.")
        raise


@contextmanager
def _sole_use(archive: Path) -> Iterator[None]:
    lock = FileLock(archive / "run.lock")
    try:
        archive.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another run on {archive} to end.")
        lock.acquire()
    except OSError as error:
        raise SetupError(
            f"Cannot write to {archive}: {error.strerror}. Choose another --archive folder."
        ) from error
    try:
        yield
    finally:
        lock.release()
