"""What arrived and what became of it, counted in the database."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Column, ColumnElement, Connection, FromClause, func, select

from connectors.database.scope import Scope
from connectors.database.tables import Status, documents, edits, figures, files, pages, scores
from lown_dsl.document import EditState

POOR_CONFIDENCE = 0.6

_PAGES = pages.join(files)


@dataclass(frozen=True, slots=True)
class Failure:
    source_path: str
    page_in_file: int
    reason: str


@dataclass(frozen=True, slots=True)
class Quality:
    """Error rates are means over pages. Clean kept is pooled."""

    pages_scored: int
    wmer_raw: float
    wmer: float
    cmer_raw: float
    cmer: float
    clean_kept: float | None
    words_fixed: int
    words_broken: int
    pages_worse: int


@dataclass(frozen=True, slots=True)
class Overview:
    pages: dict[str, int]  # by status
    documents: dict[str, dict[str, int]]  # by name, then status
    languages: dict[str, int]
    pages_poorly_read: int
    pages_unrepaired: int
    abstentions: dict[str, int]  # by reason
    edits: dict[str, int]  # by state
    figures: int
    figures_described: int
    quality: Quality | None
    failures: list[Failure]


def overview(connection: Connection, scope: Scope) -> Overview:
    def tally(column: Column[str], source: FromClause = _PAGES) -> dict[str, int]:
        query = select(column, func.count()).select_from(source).where(scope, column.is_not(None))
        return dict(connection.execute(query.group_by(column)).tuples().all())

    def number(source: FromClause, *conditions: ColumnElement[bool]) -> int:
        query = select(func.count()).select_from(source).where(scope, *conditions)
        return connection.execute(query).scalar_one()

    by_document: dict[str, dict[str, int]] = {}
    totals: Counter[str] = Counter(dict.fromkeys(Status, 0))
    for name, status, count in connection.execute(
        select(documents.c.name, pages.c.status, func.count())
        .select_from(_PAGES.join(documents))
        .where(scope)
        .group_by(documents.c.name, pages.c.status)
        .order_by(documents.c.name)
    ):
        by_document.setdefault(name, dict.fromkeys(Status, 0))[status] = count
        totals[status] += count
    failures = connection.execute(
        select(files.c.path, pages.c.index_in_file + 1, pages.c.reason)
        .select_from(_PAGES)
        .where(scope, pages.c.status == Status.FAILED)
        .order_by(files.c.path, pages.c.index_in_file)
    )
    return Overview(
        pages=dict(totals),
        documents=by_document,
        languages=tally(pages.c.language),
        pages_poorly_read=number(
            _PAGES, pages.c.status == Status.DONE, pages.c.confidence < POOR_CONFIDENCE
        ),
        pages_unrepaired=number(
            _PAGES, pages.c.status == Status.DONE, pages.c.repair_model.is_(None)
        ),
        abstentions=tally(pages.c.abstention),
        edits=dict.fromkeys(EditState, 0) | tally(edits.c.state, _PAGES.join(edits)),
        figures=number(_PAGES.join(figures)),
        figures_described=number(_PAGES.join(figures), figures.c.model.is_not(None)),
        quality=_quality(connection, scope),
        failures=[Failure(*row) for row in failures],
    )


def _quality(connection: Connection, scope: Scope) -> Quality | None:
    score = scores.c
    row = connection.execute(
        select(
            func.count(),
            *map(func.avg, (score.wmer_raw, score.wmer, score.cmer_raw, score.cmer)),
            1 - func.sum(score.words_broken) * 1.0 / func.nullif(func.sum(score.raw_words_hits), 0),
            func.sum(score.words_fixed),
            func.sum(score.words_broken),
            func.count().filter(score.wmer > score.wmer_raw),
        )
        .select_from(_PAGES.join(scores))
        .where(scope)
    ).one()
    return Quality(*row) if row[0] else None
