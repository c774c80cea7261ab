"""Which pages each stage has yet to do."""

from sqlalchemy import ColumnElement, Connection, exists, select

from connectors.database.scope import Scope
from connectors.database.tables import Status, figures, files, pages, scores

type Need = ColumnElement[bool]

_READ = pages.c.ocr_engine.is_not(None) & (pages.c.status != Status.FAILED)

READING: Need = (pages.c.status == Status.PENDING) & pages.c.ocr_engine.is_(None)
REPAIR: Need = _READ & (pages.c.status != Status.BLANK) & pages.c.repair_model.is_(None)
DESCRIPTIONS: Need = _READ & exists().where(
    figures.c.page_key == pages.c.key, figures.c.model.is_(None)
)
SCORING: Need = _READ & (
    (pages.c.status == Status.PENDING)
    | (pages.c.transcription.is_not(None) & ~exists().where(scores.c.page_key == pages.c.key))
)


def pages_needing(connection: Connection, need: Need, scope: Scope) -> list[int]:
    """Their keys, in the order of the documents."""
    return list(
        connection.scalars(
            select(pages.c.key)
            .join(files)
            .where(need, scope)
            .order_by(files.c.document_key, pages.c.page_number)
        )
    )
