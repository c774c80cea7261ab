"""The stages. Each takes pages, does its work, and stores a page at a time."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import ClassVar, Protocol

from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError

from connectors.database import pending, results
from connectors.database.results import PageRef
from connectors.ocr.tesseract import find_tesseract, one_thread_each
from connectors.sources.scans import decode_page, size_of
from flows.recognition import recognise
from flows.settings import Settings, Skippable
from lown_dsl.caption import Picture, load_captioner
from lown_dsl.errors import InputError, SetupError, first_line
from lown_dsl.metrics import score_page
from lown_dsl.repair import load_editor


class Stage(Protocol):
    """Making one loads its model, so a stage with nothing to do is never made."""

    title: ClassVar[str]
    need: ClassVar[pending.Need]

    def __init__(self, settings: Settings) -> None: ...

    def run(self, database: Engine, refs: Sequence[PageRef]) -> Generator[PageRef]:
        """Yield each page once its result or its failure is stored."""


class Reading:
    title: ClassVar[str] = "Reading"
    need: ClassVar[pending.Need] = pending.READING

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tesseract = find_tesseract(settings.language, settings.ocr_timeout)

    def run(self, database: Engine, refs: Sequence[PageRef]) -> Generator[PageRef]:
        # Threads are enough: each one spends its time waiting for a Tesseract process. Only this
        # thread stores, so a process that Ctrl-C ended is not recorded as a failed page.
        pool = ThreadPoolExecutor(self._settings.workers)
        # Largest first, so that no core is left alone with a broadsheet at the end.
        refs = sorted(refs, key=lambda ref: -size_of(ref.path))
        with one_thread_each(), pool:
            try:
                jobs = {
                    pool.submit(recognise, ref, self._tesseract, self._settings.archive): ref
                    for ref in refs
                }
                for job in as_completed(jobs):
                    ref = jobs.pop(job)
                    with _failing_alone(database, ref, self.title), database.begin() as connection:
                        results.save_recognition(connection, ref, job.result())
                    yield ref
            finally:
                pool.shutdown(cancel_futures=True)


class Repairing:
    title: ClassVar[str] = "Repairing"
    need: ClassVar[pending.Need] = pending.REPAIR

    def __init__(self, settings: Settings) -> None:
        self._editor = load_editor(settings.editor)

    def run(self, database: Engine, refs: Sequence[PageRef]) -> Generator[PageRef]:
        for ref in refs:
            with _failing_alone(database, ref, self.title):
                with database.connect() as connection:
                    page = results.load_page(connection, ref)
                [repair] = self._editor.repair([page])
                with database.begin() as connection:
                    results.save_repair(connection, ref, page, repair, self._editor.label)
            yield ref


class Describing:
    title: ClassVar[str] = "Describing"
    need: ClassVar[pending.Need] = pending.DESCRIPTIONS

    def __init__(self, settings: Settings) -> None:
        self._archive = settings.archive
        self._captioner = load_captioner(settings.captioner)

    def run(self, database: Engine, refs: Sequence[PageRef]) -> Generator[PageRef]:
        for ref in refs:
            with _failing_alone(database, ref, self.title):
                with database.connect() as connection:
                    crops = results.undescribed_crops(connection, ref)
                found = self._captioner.describe([self._picture(crop) for crop in crops])
                with database.begin() as connection:
                    for crop, description in zip(crops, found, strict=True):
                        results.save_description(
                            connection, crop, description, self._captioner.label
                        )
            yield ref

    def _picture(self, crop: str) -> Picture:
        try:
            return Picture(decode_page(self._archive / crop))
        except InputError as error:
            raise InputError(f"The archive's {crop} cannot be used. {error}") from error


class Scoring:
    title: ClassVar[str] = "Scoring"
    need: ClassVar[pending.Need] = pending.SCORING

    def __init__(self, settings: Settings) -> None:
        """Scoring needs no model."""

    def run(self, database: Engine, refs: Sequence[PageRef]) -> Generator[PageRef]:
        for ref in refs:
            with database.begin() as connection:
                truth, raw, text = results.load_texts(connection, ref)
                results.finish(connection, ref, score_page(truth, raw, text) if truth else None)
            yield ref


def stages_for(settings: Settings) -> list[type[Stage]]:
    """A page's whole journey, less what is skipped."""
    journey: dict[type[Stage], Skippable | None] = {
        Reading: None,
        Repairing: Skippable.REPAIR,
        Describing: Skippable.CAPTIONS,
        Scoring: None,
    }
    return [stage for stage, name in journey.items() if name not in settings.skip]


@contextmanager
def _failing_alone(database: Engine, ref: PageRef, title: str) -> Iterator[None]:
    """Record an error against the page and go on, unless every other page would meet it too."""
    try:
        yield
    except SetupError, OperationalError, OSError:
        raise
    except Exception as error:
        reason = str(error)
        if not isinstance(error, InputError):
            reason = (
                f"{title} failed with {type(error).__name__}: {first_line(error)}. "
                "Run again with --retry-failed."
            )
        with database.begin() as connection:
            results.save_failure(connection, ref, reason)
