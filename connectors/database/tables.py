"""The tables as they stand. Users rely on the views, which the migrations define."""

from enum import StrEnum

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

BOX = ("x0", "y0", "x1", "y1")


class Status(StrEnum):
    PENDING = "pending"
    DONE = "done"
    BLANK = "blank"
    FAILED = "failed"


def _box() -> list[Column[int]]:
    return [Column(edge, Integer) for edge in BOX]


def _page_key(*, primary_key: bool = False) -> Column[int]:
    return Column(
        "page_key",
        Integer,
        ForeignKey("pages.key", ondelete="CASCADE"),
        primary_key=primary_key,
        nullable=False,
        index=not primary_key,
    )


# SQLite can alter only the constraints that have names.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

documents = Table(
    "documents",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("location", Text, nullable=False, unique=True),
)

files = Table(
    "files",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("document_key", Integer, ForeignKey("documents.key"), nullable=False, index=True),
    Column("path", Text, nullable=False, index=True),
    Column("sha256", Text, index=True),
    Column("stamp", Text),
    Column("opened", Boolean, nullable=False),
    # Other content now lies at its path. Its rows are kept, out of the views.
    Column("superseded", Boolean, nullable=False, default=False),
)

pages = Table(
    "pages",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("page_id", Text, nullable=False, unique=True),
    Column("file_key", Integer, ForeignKey("files.key", ondelete="CASCADE"), nullable=False),
    Column("index_in_file", Integer, nullable=False),
    Column("page_number", Integer),
    Column("status", Text, nullable=False, index=True),
    Column("reason", Text),
    Column("language", Text),
    Column("width", Integer),
    Column("height", Integer),
    Column("ocr_engine", Text),
    Column("confidence", Double),
    Column("repair_model", Text),
    Column("abstention", Text),
    Column("raw_text", Text),
    Column("text", Text),  # the reading, stored so that plain SQL can use it
    Column("transcription", Text),
    Index(None, "file_key", "index_in_file", unique=True),
)

words = Table(
    "words",
    metadata,
    _page_key(primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("text", Text, nullable=False),
    Column("gap", Text, nullable=False),
    Column("confidence", Double),
    *_box(),
    sqlite_with_rowid=False,
)

edits = Table(
    "edits",
    metadata,
    Column("edit_id", Text, primary_key=True),
    _page_key(),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
    Column("raw", Text, nullable=False),
    Column("repaired", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("confidence", Double, nullable=False),
    Column("model", Text, nullable=False),
    *_box(),
)

figures = Table(
    "figures",
    metadata,
    Column("figure_id", Text, primary_key=True),
    _page_key(),
    *_box(),
    Column("crop", Text, nullable=False),  # relative to the archive folder
    Column("printed_caption", Text),
    Column("description", Text),
    Column("model", Text),
    Column("details", JSON),
)

COUNTED = ("raw_words", "words", "raw_characters", "characters")
OUTCOMES = ("hits", "substitutions", "deletions", "insertions")

scores = Table(
    "scores",
    metadata,
    _page_key(primary_key=True),
    *(Column(rate, Double, nullable=False) for rate in ("wmer_raw", "wmer", "cmer_raw", "cmer")),
    Column("clean_kept", Double),
    Column("words_fixed", Integer, nullable=False),
    Column("words_broken", Integer, nullable=False),
    *(Column(f"{unit}_{kind}", Integer, nullable=False) for unit in COUNTED for kind in OUTCOMES),
)
