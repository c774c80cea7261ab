"""Selects the part of an archive that came from given sources."""

import os
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import ColumnElement, and_, func, or_

from connectors.database.tables import files

type Scope = ColumnElement[bool]

WHOLE_ARCHIVE: Scope = ~files.c.superseded


def under(sources: Sequence[Path]) -> Scope:
    """A condition on `files`: current, and one of the sources or inside one."""
    # A shell pattern can name thousands of files, which must not become thousands of ORs.
    prefixes: dict[int, list[str]] = {}
    for source in filter(os.path.isdir, sources):
        prefix = os.path.join(source, "")
        prefixes.setdefault(len(prefix), []).append(prefix)
    inside = (func.substr(files.c.path, 1, length).in_(each) for length, each in prefixes.items())
    return and_(WHOLE_ARCHIVE, or_(files.c.path.in_(list(map(str, sources))), *inside))
