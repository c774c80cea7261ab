"""The register of what has arrived: documents, files, and one row for every page.

A page's identity comes from its file's content, so it outlasts moves and renames.
"""

import hashlib
import os
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from connectors.database.scope import Scope
from connectors.database.tables import Status, documents, files, pages, scores
from connectors.sources.folders import natural_order
from connectors.sources.scans import Scan


def known_stamps(connection: Connection, scope: Scope) -> dict[str, str | None]:
    return dict(connection.execute(select(files.c.path, files.c.stamp).where(scope)).tuples().all())


def forget_unopened(connection: Connection, scope: Scope) -> None:
    """Drop the files that could not be opened. They hold nothing, and are examined afresh."""
    connection.execute(delete(files).where(scope, ~files.c.opened))


def retry_failed(connection: Connection, scope: Scope) -> None:
    connection.execute(
        update(pages)
        .where(pages.c.status == Status.FAILED)
        .where(pages.c.file_key.in_(select(files.c.key).where(scope, files.c.opened)))
        .values(status=Status.PENDING, reason=None)
    )


def register(connection: Connection, scans: Mapping[Scan, Path]) -> None:
    """Record files that are new or were touched, each given with the source that holds it."""
    # All changed files are set aside first, so that renumbered ones can be found again by content.
    arrivals = [scan for scan in scans if not _is_unchanged(connection, scan)]
    touched = set()
    for scan in arrivals:
        earlier = _earlier_file(connection, scan)
        document = _document(connection, scan, scans[scan], earlier)
        touched.add(document)
        place = {"path": str(scan.path), "stamp": scan.stamp, "document_key": document}
        if earlier is None:
            _add(connection, scan, place)
        else:
            former = select(files.c.document_key).filter_by(key=earlier)
            touched.add(connection.execute(former).scalar_one())
            connection.execute(
                update(files).filter_by(key=earlier).values(superseded=False, **place)
            )
            retry_failed(connection, files.c.key == earlier)
    connection.execute(
        delete(documents).where(~exists().where(files.c.document_key == documents.c.key))
    )
    for document in touched:
        _number_pages(connection, document)


def stored_transcriptions(
    connection: Connection, scope: Scope
) -> dict[Path, dict[int, str | None]]:
    """For each file that could be opened, its pages' keys in order, with their transcriptions."""
    found: dict[Path, dict[int, str | None]] = {}
    for path, key, transcription in connection.execute(
        select(files.c.path, pages.c.key, pages.c.transcription)
        .join_from(files, pages)
        .where(scope, files.c.opened)
        .order_by(files.c.key, pages.c.index_in_file)
    ):
        found.setdefault(Path(path), {})[key] = transcription
    return found


def set_transcription(connection: Connection, page_key: int, transcription: str | None) -> None:
    connection.execute(update(pages).filter_by(key=page_key).values(transcription=transcription))
    connection.execute(delete(scores).filter_by(page_key=page_key))


def _is_unchanged(connection: Connection, scan: Scan) -> bool:
    """Whether the path still holds the content on record. If not, that record is superseded."""
    here = update(files).filter_by(path=str(scan.path), superseded=False)
    same = here.where(files.c.sha256 == scan.sha256).values(stamp=scan.stamp)
    # A file that cannot be read today has not been shown to differ.
    if connection.execute(here.values(stamp=None) if scan.sha256 is None else same).rowcount:
        return True
    connection.execute(here.values(superseded=True))
    return False


def _earlier_file(connection: Connection, scan: Scan) -> int | None:
    """The record of this content, if it has left its place. A copy is a file of its own."""
    if scan.sha256 is None:
        return None
    twins = connection.execute(select(files).filter_by(sha256=scan.sha256).order_by(files.c.key))
    ranked = sorted(twins, key=lambda twin: os.path.basename(twin.path) != scan.path.name)
    return next(
        (each.key for each in ranked if each.superseded or not os.path.exists(each.path)), None
    )


def _document(connection: Connection, scan: Scan, source: Path, earlier: int | None) -> int:
    location = scan.path if scan.is_document else scan.path.parent
    key: int | None = connection.scalar(select(documents.c.key).filter_by(location=str(location)))
    if key is not None:
        return key
    former = connection.execute(select(documents).join(files).where(files.c.key == earlier)).first()
    moved = former.key if former and not os.path.exists(former.location) else None
    name = next(
        name
        for name in _names(location, source)
        if connection.scalar(select(documents.c.key).filter_by(name=name)) in (None, moved)
    )
    change = insert(documents) if moved is None else update(documents).filter_by(key=moved)
    placed = change.values(name=name, location=str(location)).returning(documents.c.key)
    return int(connection.execute(placed).scalar_one())


def _names(location: Path, source: Path) -> Iterable[str]:
    """The path from the source's own name down, then with more parents in case that is taken."""
    shortest = max(len(location.parts) - len(source.parts), 0) + 1
    return (
        str(Path(*location.parts[-depth:])) for depth in range(shortest, len(location.parts) + 1)
    )


def _add(connection: Connection, scan: Scan, place: Mapping[str, object]) -> None:
    def page_id(copy: int, index: int) -> str:
        identity = f"{scan.sha256 or scan.path}:{copy}"
        return f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}-{index + 1}"

    copy = next(
        copy
        for copy in count()
        if connection.scalar(select(pages.c.key).filter_by(page_id=page_id(copy, 0))) is None
    )
    file_key = connection.scalar(
        insert(files)
        .values(sha256=scan.sha256, opened=scan.problem is None, **place)
        .returning(files.c.key)
    )
    status = Status.FAILED if scan.problem else Status.PENDING
    connection.execute(
        insert(pages).values(file_key=file_key, status=status, reason=scan.problem),
        [
            {"page_id": page_id(copy, each), "index_in_file": each}
            for each in range(scan.page_count)
        ],
    )


def _number_pages(connection: Connection, document: int) -> None:
    rows = connection.execute(
        select(files.c.path, pages.c.index_in_file, pages.c.key, pages.c.page_number)
        .join_from(files, pages)
        .where(files.c.document_key == document, ~files.c.superseded)
    )
    ordered = sorted(rows, key=lambda row: (natural_order(row.path), row.path, row.index_in_file))
    if changes := [
        {"which": row.key, "page_number": number}
        for number, row in enumerate(ordered, 1)
        if row.page_number != number
    ]:
        connection.execute(update(pages).where(pages.c.key == bindparam("which")), changes)
