"""The main job through the command, with real Prefect, Tesseract and models."""

import json
import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest
from PIL import Image

from flows.orchestration import embedded_server

OCR_ONLY = ("--skip", "repair", "--skip", "captions")
VIEWS = ("v_pages", "v_words", "v_edits", "v_figures", "v_quality")


def rows(lown, path="archive/archive.db"):
    return {view: sorted(lown.sql(f"SELECT * FROM {view}", path), key=repr) for view in VIEWS}


def processes_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd() == str(folder):
                found.append(process)
    return found


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_demo_repairs_describes_and_scores(lown):
    result = lown("demo")
    assert processes_in(lown.folder) == []
    assert "3 received: 2 done, 1 blank, 0 failed, 0 pending" in result.stdout
    assert "machine description" in result.stdout
    [(before, after, kept, fixed)] = lown.sql(
        "SELECT wmer_raw, wmer, clean_kept, words_fixed FROM v_quality"
    )
    assert after < 0.7 * before
    assert (kept, fixed > 4) == (1, True)

    for raw, new, raw_text, text, model in lown.sql(
        "SELECT raw, repaired, raw_text, text, model FROM v_edits JOIN v_pages USING (page_id) "
        "WHERE state = 'applied'"
    ):
        assert (raw in raw_text, new in text) == (True, True)
        assert model.startswith("answerdotai/ModernBERT-base@")
    [(caption, description)] = lown.sql("SELECT printed_caption, description FROM v_figures")
    assert "HARBOUR" in caption
    assert any(word in description.lower() for word in ("ship", "boat", "sail"))
    assert lown.sql("SELECT wmer, repair_model FROM v_pages WHERE status = 'blank'") == [
        (None, None)
    ]

    manual = (Path(__file__).parents[1] / "docs/database.md").read_text()
    queries = manual.split("```sql")[1].split(";")[:-1]
    assert [bool(lown.sql(query)) for query in queries] == [False, True, True, True]

    history = "archive/prefect/prefect.db"
    assert lown.sql("SELECT state_name FROM flow_run", history) == [("Completed",)]
    assert lown.sql("SELECT state_name FROM task_run", history) == [("Completed",)] * 5
    assert not (lown.folder / "prefect-home").exists()

    stored = rows(lown)
    assert "Nothing new" in lown("demo").stderr
    assert rows(lown) == stored
    assert json.loads(lown("status", "--json").stdout)["quality"]["wmer"] == pytest.approx(after)


def test_a_bad_page_is_recorded_and_later_runs_fill_in_the_rest(lown, box):
    (box / "page-4.jpg").write_bytes((box / "page-1.jpg").read_bytes()[:30_000])
    Image.open(box / "page-3.jpg").save(box / "{bound}.pdf", resolution=150)
    truth = (box / "page-3.gt.txt").rename(lown.folder / "truth")
    sources = {path: path.read_bytes() for path in box.iterdir()}

    result = lown("run", box, *OCR_ONLY, code=3)
    assert (
        "page-4.jpg, page 1: The image cannot be decoded: image file is truncated" in result.stdout
    )
    assert lown.sql("SELECT status, wmer IS NULL FROM v_pages ORDER BY document, page_number") == [
        ("done", False),
        ("blank", True),
        ("done", True),
        ("failed", True),
        ("done", True),
    ]
    assert lown.sql("SELECT description FROM v_figures") == [(None,)]
    assert {path: path.read_bytes() for path in box.iterdir()} == sources
    stored = rows(lown)
    lown("run", box, *OCR_ONLY, code=3)
    assert rows(lown) == stored

    truth.rename(box / "page-3.gt.txt")
    (box / "page-4.jpg").write_bytes(sources[box / "page-2.jpg"])
    result = lown("run", box, "--skip", "captions")
    assert "Reading: 1/1 pages" in result.stderr
    assert lown.sql("SELECT count(*) FROM v_pages WHERE wmer < wmer_raw") == [(2,)]
    assert set(stored["v_words"]) <= set(rows(lown)["v_words"])


def test_a_model_that_cannot_load_leaves_pages_pending(lown, box):
    result = lown("run", box, "--editor", box, code=1)
    assert "Cannot load the model" in result.stderr
    assert lown.sql("SELECT status FROM v_pages ORDER BY page_number") == [
        ("pending",),
        ("blank",),
        ("pending",),
    ]
    assert processes_in(lown.folder) == []


def test_tesseract_gets_one_thread_and_a_crash_can_be_retried(lown, box, fake_tesseract):
    path = fake_tesseract('echo "threads: $OMP_THREAD_LIMIT" >&2; exit 9')
    result = lown("run", box / "page-3.jpg", *OCR_ONLY, code=3, PATH=path)
    assert "status 9 (threads: 1)" in result.stdout
    lown("run", box / "page-3.jpg", *OCR_ONLY, "--retry-failed")
    assert lown.sql("SELECT status, reason FROM v_pages") == [("done", None)]


def test_interrupted_runs_end_with_the_rows_of_an_undisturbed_one(lown, box, fake_tesseract):
    busy = lown.folder / "busy"
    # Each run reads one page, then hangs on the next.
    path = fake_tesseract(
        f"mkdir {lown.folder}/once 2>/dev/null || {{ touch {busy}; exec sleep 100; }}"
    )
    for number in (signal.SIGINT, signal.SIGKILL):
        process = lown.start("run", box, *OCR_ONLY, "--workers", 1, PATH=path)
        wait_for(busy.exists)
        os.killpg(process.pid, number)
        _, errors = process.communicate(timeout=60)
        assert process.returncode != 0
        assert "Traceback" not in errors
        wait_for(lambda: not processes_in(lown.folder))
        busy.unlink()
        (lown.folder / "once").rmdir()
    assert lown.sql("SELECT count(*) FROM v_pages WHERE status = 'failed'") == [(0,)]
    both = [lown.start("run", box, *OCR_ONLY) for _ in range(2)]
    assert [each.communicate()[1].count("Traceback") + each.returncode for each in both] == [0, 0]
    lown("run", box, *OCR_ONLY, "--archive", "calm")
    assert rows(lown) == rows(lown, "calm/archive.db")


def test_the_server_in_a_prefect_profile_is_used(lown, box):
    home = lown.folder / "prefect-home"
    home.mkdir()
    with patch.dict(os.environ), embedded_server(lown.folder / "theirs"):
        names = ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING")
        profile = "".join(f'{name} = "{os.environ[name]}"\n' for name in names)
        (home / "profiles.toml").write_text(f'active = "ours"\n[profiles.ours]\n{profile}')
        lown("run", box / "page-2.jpg")
    assert lown.sql("SELECT state_name FROM flow_run", "theirs/prefect.db") == [("Completed",)]
    assert not (lown.folder / "archive/prefect").exists()
    assert "does not answer" in lown("run", box, code=1).stderr
