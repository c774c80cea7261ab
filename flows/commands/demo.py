"""`lown demo`: the main job on the sample pages."""

from pathlib import Path

from sqlalchemy import text

from connectors.database.engine import DATABASE_NAME, open_database
from flows import summary
from flows.commands.run import process
from flows.console import say, show
from flows.settings import DEFAULT_ARCHIVE, load_settings

SAMPLES = Path(__file__).parents[1].resolve() / "samples" / "lown-demo"
SPARE_ARCHIVE = Path("demo-archive")

_OF_THE_SAMPLES = "JOIN v_pages p USING (page_id) WHERE p.document = :samples"


def run_demo(archive: Path | None) -> int:
    settings = load_settings(archive=archive, language="eng")
    if archive is None and _holds_real_pages(settings.archive):
        say(f"{settings.archive} holds other documents, so the demo uses {SPARE_ARCHIVE}.")
        settings = load_settings(archive=SPARE_ARCHIVE, language="eng")
    say(f"The sample pages are in {SAMPLES}")
    failures = process([SAMPLES], settings)
    _show_results(settings.archive)
    show(summary.next_steps(settings.archive))
    show(f"  {summary.command()} run YOUR-SCANS --archive my-{DEFAULT_ARCHIVE}")
    return failures


def _holds_real_pages(archive: Path) -> bool:
    if not (archive / DATABASE_NAME).exists():
        return False
    others = text("SELECT 1 FROM v_pages WHERE document <> :samples LIMIT 1")
    with open_database(archive) as database, database.connect() as connection:
        return bool(connection.scalar(others, {"samples": SAMPLES.name}))


def _show_results(archive: Path) -> None:
    edits = text(
        f"SELECT page_number, raw, repaired, state, e.reason FROM v_edits e {_OF_THE_SAMPLES} "
        "ORDER BY state, page_number, position"
    )
    figures = text(
        f"SELECT page_number, printed_caption, description, crop FROM v_figures {_OF_THE_SAMPLES}"
    )
    samples = {"samples": SAMPLES.name}
    with open_database(archive) as database, database.connect() as connection:
        show("\nEdits")
        for page, raw, repaired, state, reason in connection.execute(edits, samples):
            change = f"{raw:<16} -> {repaired}".replace("\n", "|")
            show(f"  page {page}  {change:<38}{state}{f': {reason}' if reason else ''}")
        show("\nFigures")
        for page, printed, description, crop in connection.execute(figures, samples):
            show(f"  page {page}  {archive / crop}")
            show(f"          printed caption: {printed or 'none'}")
            show(f"          machine description: {description or 'none'}")
