"""The `lown` command. Each command imports its work when called, so that help comes at once."""

import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from flows.environment import prepare_environment
from lown_dsl.errors import LownError, UsageError

NOTHING_DONE, WRONG_USAGE, SOME_FAILED = 1, 2, 3

app = Typer(
    name="lown",
    help="Read scanned archives, repair the text, describe the figures and keep it all in SQL.",
    epilog="Start with: lown demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Archive = Annotated[Path | None, Option(metavar="DIR", help="The archive. [default: ./archive]")]
Language = Annotated[str | None, Option(help="As Tesseract names it. [default: eng]")]
Model = Annotated[str | None, Option(help="A Hugging Face model's name, or a folder.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
InputFile = Annotated[Path, Argument(exists=True, dir_okay=False)]


@app.command()
def demo(archive: Archive = None) -> None:
    """Run the main job on a few sample pages, and show what it did."""
    from flows.commands.demo import run_demo

    _finish(run_demo(archive))


@app.command()
def run(
    sources: Annotated[list[Path], Argument(exists=True, help="Folders, images and PDFs.")],
    archive: Archive = None,
    language: Language = None,
    skip: Annotated[
        list[str] | None, Option(metavar="repair|captions", help="Leave out a stage.")
    ] = None,
    workers: Annotated[
        int | None, Option(help="Tesseract processes. [default: one a core]")
    ] = None,
    ocr_timeout: Annotated[int | None, Option(help="Seconds for a page. [default: 600]")] = None,
    editor: Model = None,
    captioner: Model = None,
    retry_failed: Annotated[bool, Option("--retry-failed", help="Try failed pages again.")] = False,
) -> None:
    """Read, repair, describe, score and store the scans in SOURCES."""
    from flows.commands.run import run_sources
    from flows.settings import load_settings

    settings = load_settings(
        archive=archive,
        language=language,
        skip=skip,
        workers=workers,
        ocr_timeout=ocr_timeout,
        editor=editor,
        captioner=captioner,
    )
    _finish(run_sources(sources, settings, retry_failed=retry_failed))


@app.command()
def status(archive: Archive = None, as_json: AsJson = False) -> None:
    """Show what arrived and what became of it."""
    from flows.commands.status import show_status
    from flows.settings import load_settings

    show_status(load_settings(archive=archive).archive, as_json=as_json)


@app.command()
def repair(
    file: InputFile,
    output: Annotated[Path | None, Option("--output", "-o", help="[default: stdout]")] = None,
    edits: Annotated[Path | None, Option(help="List every edit here, as JSON Lines.")] = None,
    language: Language = None,
    model: Model = None,
    archive: Archive = None,
) -> None:
    """Repair existing OCR in a text file or in HIPE-OCRepair JSON Lines."""
    from flows.commands.repair import repair_file
    from flows.settings import load_settings

    settings = load_settings(archive=archive, language=language, editor=model)
    _finish(repair_file(file, output, edits, settings))


@app.command()
def evaluate(
    truth: InputFile,
    output: InputFile,
    raw: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="For text: the OCR before repair.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score OUTPUT against TRUTH: both text, or both HIPE-OCRepair JSON Lines."""
    from flows.commands.evaluate import evaluate_files

    evaluate_files(truth, output, raw, as_json=as_json)


@app.command()
def caption(
    images: list[Path],
    model: Model = None,
    prompt: Annotated[str | None, Option(help="What to ask about each image.")] = None,
    length: Annotated[int | None, Option(min=1, max=1024, help="The most tokens.")] = None,
    archive: Archive = None,
    as_json: AsJson = False,
) -> None:
    """Describe images, one line each."""
    from flows.commands.caption import caption_images
    from flows.settings import load_settings

    captioner = load_settings(archive=archive, captioner=model).captioner
    _finish(caption_images(images, captioner, prompt, length, as_json=as_json))


@app.command()
def doctor(archive: Archive = None, language: Language = None) -> None:
    """Check programs, language data, models, GPU and database."""
    from flows.commands.doctor import check_machine
    from flows.settings import load_settings

    if check_machine(load_settings(archive=archive, language=language)):
        raise Exit(NOTHING_DONE)


def _finish(failures: int) -> None:
    raise Exit(SOME_FAILED if failures else 0)


def main() -> None:
    prepare_environment()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        app()
    except (LownError, OSError) as error:
        from flows.console import say

        say(f"Error: {error}")
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else NOTHING_DONE)
