import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from connectors.database.engine import LATEST_REVISION, open_database
from connectors.database.tables import metadata
from lown_dsl.errors import SetupError

PROMISED = {
    "v_pages": "page_id document page_number source_path status reason raw_text text confidence "
    "wmer_raw wmer clean_kept",
    "v_edits": "edit_id page_id raw repaired state confidence model x0 y0 x1 y1",
    "v_figures": "figure_id page_id x0 y0 x1 y1 printed_caption description model",
    "v_quality": "document pages_scored wmer_raw wmer clean_kept words_fixed words_broken",
}


def test_the_migrations_build_the_tables_that_the_code_uses(database):
    with database.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == LATEST_REVISION
        assert compare_metadata(context, metadata) == []


@pytest.mark.parametrize("view", PROMISED)
def test_views_have_the_promised_columns(database, view):
    columns = {column["name"] for column in inspect(database).get_columns(view)}
    assert columns >= set(PROMISED[view].split())


def test_an_archive_from_a_later_release_is_refused(database, archive):
    with database.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer lown-dsl"), open_database(archive):
        pass


def test_another_programs_database_is_not_built_upon(archive):
    with closing(sqlite3.connect(archive / "archive.db")) as connection:
        connection.execute("CREATE TABLE loans (id)")
    with pytest.raises(SetupError, match="another program"), open_database(archive):
        pass


def test_a_file_that_is_no_database_is_named(archive):
    (archive / "archive.db").write_text("a letter " * 100)
    with pytest.raises(SetupError, match="not a database"), open_database(archive):
        pass
