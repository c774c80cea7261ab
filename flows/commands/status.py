"""`lown status`: what arrived and what became of it."""

import json
from dataclasses import asdict
from pathlib import Path

from connectors.database.engine import DATABASE_NAME, open_database
from connectors.database.overview import overview
from connectors.database.scope import WHOLE_ARCHIVE
from flows import summary
from flows.console import show
from lown_dsl.errors import SetupError


def show_status(archive: Path, *, as_json: bool) -> None:
    if not (archive / DATABASE_NAME).exists():
        raise SetupError(
            f"There is no archive at {archive}. "
            f"Make one with '{summary.command()} run SOURCE', or name one with --archive."
        )
    with open_database(archive) as database, database.connect() as connection:
        state = overview(connection, WHOLE_ARCHIVE)
    if as_json:
        show(json.dumps(asdict(state), indent=2))
    else:
        show(f"{summary.documents(state)}\n\n{summary.totals(state)}")
