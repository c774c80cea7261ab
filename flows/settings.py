"""Settings: a flag wins over a LOWN_* variable, which wins over the archive's lown.toml."""

import os
import tomllib
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError

from connectors.formats.text import read_text
from lown_dsl.checkpoint import COMPACT_CAPTIONER, COMPACT_EDITOR
from lown_dsl.errors import UsageError

DEFAULT_ARCHIVE = Path("archive")


class Skippable(StrEnum):
    REPAIR = "repair"
    CAPTIONS = "captions"


def _listed(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    archive: Path
    language: str = "eng"
    skip: Annotated[list[Skippable], BeforeValidator(_listed)] = []
    workers: PositiveInt = Field(default_factory=lambda: os.process_cpu_count() or 1)
    ocr_timeout: PositiveInt = 600
    editor: str = COMPACT_EDITOR
    captioner: str = COMPACT_CAPTIONER


def load_settings(**flags: Any) -> Settings:
    """The settings in force. A flag that was not given is None."""
    variables = {name: os.environ.get(f"LOWN_{name.upper()}") for name in Settings.model_fields}
    given = {
        name: value
        for layer in (variables, flags)
        for name, value in layer.items()
        if value not in (None, "", [])
    }
    archive = Path(given.get("archive") or DEFAULT_ARCHIVE).resolve()
    path = archive / "lown.toml"
    try:
        return Settings.model_validate(read_toml(path) | given | {"archive": archive})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        origin = f"its flag or LOWN_{name.upper()}" if name in given else path
        raise UsageError(
            f"The setting '{name}' is wrong: {fault['msg']}. Check {origin}."
        ) from error


def read_toml(path: Path) -> dict[str, Any]:
    """A settings file, which need not exist."""
    try:
        return tomllib.loads(read_text(path)) if os.path.isfile(path) else {}
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct that line.") from error
