"""The main job as a Prefect flow. Prefect shows the work; the database is the record of it."""

import gc
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import batched
from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from sqlalchemy import Engine

from connectors.database.engine import open_database
from connectors.database.pending import pages_needing
from connectors.database.results import PageRef, page_refs
from connectors.database.scope import Scope, under
from flows.console import progress_bar
from flows.intake import take_in
from flows.settings import Settings
from flows.stages import Stage, stages_for

# Each task costs Prefect about 50 ms, and cores idle while the last pages of one finish.
SHARD_PAGES_PER_WORKER = 32


@flow(name="process-archive", persist_result=False)
def process_archive(sources: list[Path], settings: Settings) -> None:
    """Bring every page of the sources to done, blank or failed."""
    with open_database(settings.archive) as database:
        _as_task("Taking in", partial(take_in, database, sources, settings.workers))
        for kind in stages_for(settings):
            _run_stage(kind, database, under(sources), settings)
            gc.collect()  # one model in memory at a time


def _run_stage(kind: type[Stage], database: Engine, scope: Scope, settings: Settings) -> None:
    with database.connect() as connection:
        keys = pages_needing(connection, kind.need, scope)
    if not keys:
        return
    with progress_bar(kind.title, len(keys), "pages") as advance:
        stage = kind(settings)

        def work(refs: Sequence[PageRef]) -> None:
            with closing(stage.run(database, refs)) as stored:
                for _ in stored:
                    advance()

        for shard in batched(keys, SHARD_PAGES_PER_WORKER * settings.workers, strict=False):
            with database.connect() as connection:
                refs = page_refs(connection, shard)
            _as_task(f"{kind.title} {refs[0].document}", partial(work, refs))


def _as_task(name: str, work: Callable[[], object]) -> None:
    """Run `work` as a task with no arguments, so that Prefect neither inspects nor stores any."""

    @task(
        name=name.partition(" ")[0].lower(),
        task_run_name=name.replace("{", "{{").replace("}", "}}"),  # Prefect formats it
        cache_policy=NO_CACHE,
        persist_result=False,
    )
    def step() -> None:
        work()

    step()
