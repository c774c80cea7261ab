"""Stores what the stages make of a page, and gives it back as the core's values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from connectors.database.tables import (
    BOX,
    COUNTED,
    OUTCOMES,
    Status,
    documents,
    edits,
    figures,
    files,
    pages,
    scores,
    words,
)
from lown_dsl.caption import Description
from lown_dsl.document import Box, Figure, Page, Word, box_of, reading
from lown_dsl.metrics import Score
from lown_dsl.repair import Repair


@dataclass(frozen=True, slots=True)
class PageRef:
    """Which page, and where its pixels are."""

    key: int
    page_id: str
    document: str
    path: Path
    index_in_file: int


@dataclass(frozen=True, slots=True)
class Recognition:
    """All that is learned from a page's image."""

    page: Page
    size: tuple[int, int]
    engine: str
    is_blank: bool
    figures: Mapping[str, Figure]  # by the path of the crop, which is named after the figure's id


def page_refs(connection: Connection, keys: Sequence[int]) -> list[PageRef]:
    rows = connection.execute(
        select(pages.c.key, pages.c.page_id, documents.c.name, files.c.path, pages.c.index_in_file)
        .select_from(pages.join(files).join(documents))
        .where(pages.c.key.in_(keys))
        .order_by(documents.c.key, pages.c.page_number)
    )
    return [PageRef(key, id_, name, Path(path), index) for key, id_, name, path, index in rows]


def save_failure(connection: Connection, ref: PageRef, reason: str) -> None:
    _update(connection, ref, status=Status.FAILED, reason=reason)


def save_recognition(connection: Connection, ref: PageRef, found: Recognition) -> None:
    page = found.page
    _update(
        connection,
        ref,
        status=Status.BLANK if found.is_blank else Status.PENDING,
        reason="The page has no words and no marks." if found.is_blank else None,
        language=page.language,
        width=found.size[0],
        height=found.size[1],
        ocr_engine=found.engine,
        confidence=page.confidence,
        raw_text=page.text,
        text=page.text,
    )
    if rows := [
        {"position": position, "text": word.text, "gap": word.gap, "confidence": word.confidence}
        | _edges(word.box)
        for position, word in enumerate(page.words)
    ]:
        connection.execute(insert(words).values(page_key=ref.key), rows)
    for crop, figure in found.figures.items():
        connection.execute(
            insert(figures).values(
                figure_id=Path(crop).stem,
                page_key=ref.key,
                crop=crop,
                printed_caption=figure.printed_caption,
                **_edges(figure.box),
            )
        )


def load_page(connection: Connection, ref: PageRef) -> Page:
    """The raw page."""
    language = connection.execute(select(pages.c.language).filter_by(key=ref.key)).scalar_one()
    rows = connection.execute(select(words).filter_by(page_key=ref.key).order_by(words.c.position))
    return Page(tuple(Word(row.text, row.gap, _box(row), row.confidence) for row in rows), language)


def save_repair(
    connection: Connection, ref: PageRef, page: Page, repair: Repair, model: str
) -> None:
    text = reading(page, repair.edits).text
    _update(connection, ref, text=text, repair_model=model, abstention=repair.abstention)
    connection.execute(delete(scores).filter_by(page_key=ref.key))
    if rows := [
        {
            "edit_id": f"{ref.page_id}-w{edit.start}",
            "start": edit.start,
            "stop": edit.stop,
            "raw": edit.raw,
            "repaired": edit.repaired,
            "state": edit.state,
            "reason": edit.reason,
            "confidence": edit.confidence,
            "model": edit.model,
            **_edges(box_of(page.words[edit.start : edit.stop])),
        }
        for edit in repair.edits
    ]:
        connection.execute(insert(edits).values(page_key=ref.key), rows)


def undescribed_crops(connection: Connection, ref: PageRef) -> list[str]:
    waiting = select(figures.c.crop).filter_by(page_key=ref.key, model=None)
    return list(connection.scalars(waiting.order_by(figures.c.figure_id)))


def save_description(connection: Connection, crop: str, found: Description, model: str) -> None:
    connection.execute(
        update(figures)
        .filter_by(figure_id=Path(crop).stem)
        .values(description=found.text, details=dict(found.details), model=model)
    )


def load_texts(connection: Connection, ref: PageRef) -> tuple[str | None, str, str]:
    """The transcription, the raw text and the reading."""
    query = select(pages.c.transcription, pages.c.raw_text, pages.c.text).filter_by(key=ref.key)
    transcription, raw_text, text = connection.execute(query).one()
    return transcription, raw_text, text


def finish(connection: Connection, ref: PageRef, score: Score | None) -> None:
    """Mark the page done, with its score if it has a transcription."""
    connection.execute(
        update(pages).filter_by(key=ref.key, status=Status.PENDING).values(status=Status.DONE)
    )
    connection.execute(delete(scores).filter_by(page_key=ref.key))
    if score is not None:
        connection.execute(
            insert(scores).values(
                page_key=ref.key,
                wmer_raw=score.raw_words.rate,
                wmer=score.words.rate,
                cmer_raw=score.raw_characters.rate,
                cmer=score.characters.rate,
                clean_kept=score.clean_kept,
                words_fixed=score.fixed,
                words_broken=score.broken,
                **{
                    f"{unit}_{kind}": getattr(getattr(score, unit), kind)
                    for unit in COUNTED
                    for kind in OUTCOMES
                },
            )
        )


def _update(connection: Connection, ref: PageRef, **values: object) -> None:
    connection.execute(update(pages).filter_by(key=ref.key).values(**values))


def _edges(box: Box | None) -> dict[str, int | None]:
    return {edge: getattr(box, edge, None) for edge in BOX}


def _box(row: Row[Any]) -> Box | None:
    return None if row.x0 is None else Box(row.x0, row.y0, row.x1, row.y1)
