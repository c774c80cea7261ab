"""The first tables and views."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_CURRENT_PAGES = "pages p JOIN files f ON f.key = p.file_key AND NOT f.superseded"
_VIEWS = {
    "v_pages": f"""
        SELECT p.page_id, d.name AS document, p.page_number, f.path AS source_path, p.status,
               p.reason, p.raw_text, p.text, p.confidence, s.wmer_raw, s.wmer, s.clean_kept,
               s.cmer_raw, s.cmer, s.words_fixed, s.words_broken, p.language, p.width, p.height,
               p.ocr_engine, p.repair_model, p.abstention, f.sha256
        FROM {_CURRENT_PAGES}
        JOIN documents d ON d.key = f.document_key
        LEFT JOIN scores s ON s.page_key = p.key""",
    "v_words": f"""
        SELECT p.page_id, w.position, w.text AS raw, w.confidence, w.x0, w.y0, w.x1, w.y1
        FROM {_CURRENT_PAGES} JOIN words w ON w.page_key = p.key""",
    "v_edits": f"""
        SELECT e.edit_id, p.page_id, e.raw, e.repaired, e.state, e.confidence, e.model,
               e.x0, e.y0, e.x1, e.y1, e.reason, e.start AS position
        FROM {_CURRENT_PAGES} JOIN edits e ON e.page_key = p.key""",
    "v_figures": f"""
        SELECT g.figure_id, p.page_id, g.x0, g.y0, g.x1, g.y1, g.printed_caption, g.description,
               g.model, g.crop
        FROM {_CURRENT_PAGES} JOIN figures g ON g.page_key = p.key""",
    "v_quality": f"""
        SELECT d.name AS document, COUNT(*) AS pages, COUNT(s.page_key) AS pages_scored,
               AVG(s.wmer_raw) AS wmer_raw, AVG(s.wmer) AS wmer,
               1 - CAST(SUM(s.words_broken) AS DOUBLE PRECISION)
                   / NULLIF(SUM(s.raw_words_hits), 0) AS clean_kept,
               SUM(s.words_fixed) AS words_fixed, SUM(s.words_broken) AS words_broken
        FROM {_CURRENT_PAGES}
        JOIN documents d ON d.key = f.document_key
        LEFT JOIN scores s ON s.page_key = p.key
        GROUP BY d.name""",
}


def _required[T](kind: type[sa.types.TypeEngine[T]], *names: str) -> list[sa.Column[T]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional[T](kind: type[sa.types.TypeEngine[T]], *names: str) -> list[sa.Column[T]]:
    return [sa.Column(name, kind) for name in names]


def _owner(
    table: str, column: str, parent: str, ondelete: str | None = "CASCADE"
) -> sa.Column[int]:
    link = sa.ForeignKey(f"{parent}.key", name=f"fk_{table}_{column}", ondelete=ondelete)
    return sa.Column(column, sa.Integer, link, nullable=False)


def upgrade() -> None:
    box = ("x0", "y0", "x1", "y1")
    op.create_table(
        "documents",
        *_required(sa.Integer, "key"),
        *_required(sa.Text, "name", "location"),
        sa.PrimaryKeyConstraint("key", name="pk_documents"),
        sa.UniqueConstraint("name", name="uq_documents_name"),
        sa.UniqueConstraint("location", name="uq_documents_location"),
    )
    op.create_table(
        "files",
        *_required(sa.Integer, "key"),
        _owner("files", "document_key", "documents", ondelete=None),
        *_required(sa.Text, "path"),
        *_optional(sa.Text, "sha256", "stamp"),
        *_required(sa.Boolean, "opened", "superseded"),
        sa.PrimaryKeyConstraint("key", name="pk_files"),
    )
    op.create_table(
        "pages",
        *_required(sa.Integer, "key", "index_in_file"),
        _owner("pages", "file_key", "files"),
        *_required(sa.Text, "page_id", "status"),
        *_optional(sa.Integer, "page_number", "width", "height"),
        *_optional(sa.Double, "confidence"),
        *_optional(sa.Text, "reason", "language", "ocr_engine", "repair_model", "abstention"),
        *_optional(sa.Text, "raw_text", "text", "transcription"),
        sa.PrimaryKeyConstraint("key", name="pk_pages"),
        sa.UniqueConstraint("page_id", name="uq_pages_page_id"),
    )
    op.create_table(
        "words",
        _owner("words", "page_key", "pages"),
        *_required(sa.Integer, "position"),
        *_required(sa.Text, "text", "gap"),
        *_optional(sa.Double, "confidence"),
        *_optional(sa.Integer, *box),
        sa.PrimaryKeyConstraint("page_key", "position", name="pk_words"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "edits",
        *_required(sa.Text, "edit_id", "raw", "repaired", "state", "model"),
        _owner("edits", "page_key", "pages"),
        *_required(sa.Integer, "start", "stop"),
        *_required(sa.Double, "confidence"),
        *_optional(sa.Text, "reason"),
        *_optional(sa.Integer, *box),
        sa.PrimaryKeyConstraint("edit_id", name="pk_edits"),
    )
    op.create_table(
        "figures",
        *_required(sa.Text, "figure_id", "crop"),
        _owner("figures", "page_key", "pages"),
        *_optional(sa.Integer, *box),
        *_optional(sa.Text, "printed_caption", "description", "model"),
        *_optional(sa.JSON, "details"),
        sa.PrimaryKeyConstraint("figure_id", name="pk_figures"),
    )
    counts = [
        f"{unit}_{kind}"
        for unit in ("raw_words", "words", "raw_characters", "characters")
        for kind in ("hits", "substitutions", "deletions", "insertions")
    ]
    op.create_table(
        "scores",
        _owner("scores", "page_key", "pages"),
        *_required(sa.Double, "wmer_raw", "wmer", "cmer_raw", "cmer"),
        *_optional(sa.Double, "clean_kept"),
        *_required(sa.Integer, "words_fixed", "words_broken", *counts),
        sa.PrimaryKeyConstraint("page_key", name="pk_scores"),
    )
    for table, column in (
        ("files", "document_key"),
        ("files", "path"),
        ("files", "sha256"),
        ("pages", "status"),
        ("edits", "page_key"),
        ("figures", "page_key"),
    ):
        op.create_index(f"ix_{table}_{column}", table, [column])
    op.create_index("ix_pages_file_key", "pages", ["file_key", "index_in_file"], unique=True)
    for name, query in _VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
