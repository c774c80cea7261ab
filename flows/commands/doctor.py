"""`lown doctor`: whether this machine can do the job. It downloads and creates nothing."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from connectors.database.engine import DATABASE_NAME, LATEST_REVISION, open_database
from connectors.ocr.tesseract import find_tesseract
from flows.console import show
from flows.orchestration import reachable_server
from flows.settings import Settings
from lown_dsl.caption import load_captioner
from lown_dsl.checkpoint import downloaded_folder
from lown_dsl.errors import LownError, SetupError
from lown_dsl.repair import load_editor


def check_machine(settings: Settings) -> int:
    checks: dict[str, Callable[[], str]] = {
        "Tesseract": partial(_tesseract, settings),
        "Poppler": _poppler,
        "Editor": partial(_model, settings.editor, lambda name: load_editor(name).label),
        "Captioner": partial(_model, settings.captioner, lambda name: load_captioner(name).label),
        "GPU": _gpu,
        "Database": partial(_database, settings.archive),
        "Prefect": _prefect,
    }
    problems = 0
    for name, check in checks.items():
        try:
            show(f"ok       {name:<11}{check()}")
        except LownError as error:
            show(f"PROBLEM  {name:<11}{error}")
            problems += 1
    return problems


def _tesseract(settings: Settings) -> str:
    found = find_tesseract(settings.language, settings.ocr_timeout)
    return f"{found.label}, with data for {found.language}"


def _poppler() -> str:
    programs = ("pdfinfo", "pdfimages", "pdftoppm")
    if missing := [name for name in programs if not shutil.which(name)]:
        raise SetupError(f"{', '.join(missing)} not found. Install poppler-utils.")
    return ", ".join(programs)


def _model(name: str, load: Callable[[str], str]) -> str:
    if Path(name).is_dir() or downloaded_folder(name):
        return f"{load(name)} loads"
    return f"{name} is not downloaded yet; the first run fetches it"


def _gpu() -> str:
    import torch

    found = torch.cuda.get_device_name() if torch.cuda.is_available() else "none"
    return f"{found}; the compact models run on the CPU"


def _database(archive: Path) -> str:
    nearest = next(folder for folder in (archive, *archive.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise SetupError(f"Cannot write to {nearest}. Choose another --archive folder.")
    room = f"{shutil.disk_usage(nearest).free / 1e9:.0f} GB free"
    path = archive / DATABASE_NAME
    if not path.exists():
        return f"the first run creates {path}; {room}"
    with open_database(archive):
        return f"{path}, format {LATEST_REVISION}; {room}"


def _prefect() -> str:
    url = reachable_server()
    return f"the server at {url} answers" if url else "no server configured; runs embed their own"
