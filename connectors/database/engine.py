"""Opens an archive's database, and brings its tables up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError, IntegrityError

from lown_dsl.errors import SetupError

DATABASE_NAME = "archive.db"
LATEST_REVISION = "0001"
MIGRATIONS = Path(__file__).with_name("migrations")


@contextmanager
def open_database(archive: Path) -> Iterator[Engine]:
    """The archive's database, created if need be. A database failure in the block is reworded."""
    path = archive / DATABASE_NAME
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": 60},
        hide_parameters=True,  # errors reach Prefect's logs, where page text must not
    )
    event.listen(engine, "connect", _configure)
    # Python's driver would leave table changes outside the transaction.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    try:
        with engine.begin() as connection:
            if _revision(connection) != LATEST_REVISION:
                _migrate(connection, path)
        yield engine
    except IntegrityError:
        raise
    except DatabaseError as error:
        raise SetupError(
            f"Cannot use {path}: {error.orig}. Check that it is an archive's database, that its "
            "folder is writable and that the disk has room."
        ) from error
    finally:
        engine.dispose()


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_mode = WAL")  # so that a long query never stalls a run


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(connection: Connection, path: Path) -> None:
    from alembic import command, config, util  # slow to import, and seldom needed

    if _revision(connection) is None and inspect(connection).get_table_names():
        raise SetupError(f"{path} belongs to another program. Choose another --archive folder.")
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(settings, "head")
    except util.CommandError as error:
        raise SetupError(f"{path} was written by a newer lown-dsl. Upgrade to open it.") from error
