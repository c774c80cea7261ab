import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from typer.main import get_command

from flows.cli import app
from flows.settings import load_settings
from lown_dsl.errors import UsageError

ROOT = Path(__file__).parents[1]


def record(name, raw, truth="", language="en", **more):
    return json.dumps(
        {
            "document_metadata": {"document_id": name, "language": language},
            "ocr_hypothesis": {"transcription_unit": raw},
            "ground_truth": {"transcription_unit": truth},
            **more,
        }
    )


def test_repair_beats_the_paper_on_impresso(lown, data):
    [path] = data.glob("hipe/test/*impresso*")
    lown("repair", path, "-o", "out.jsonl")
    result = json.loads(lown("evaluate", path, "out.jsonl", "--json").stdout)
    assert result["wmer"] < 0.0657
    assert result["clean_kept"] >= 0.9985


def test_repair_keeps_every_other_byte_of_a_text_file(lown):
    raw = "\ufeff  He went into tlie house,\r\n\tand sat be-\r\nside the fire.\f\fThe end\r\n"
    (lown.folder / "in.txt").write_bytes(raw.encode())
    lown("repair", "in.txt", "-o", "out.txt", "--edits", "edits.jsonl")
    assert (lown.folder / "out.txt").read_bytes() == raw.replace("tlie", "the").encode()
    edit = json.loads((lown.folder / "edits.jsonl").read_text())
    assert (edit["raw"], edit["repaired"], edit["state"]) == ("tlie", "the", "applied")


def test_repair_goes_on_past_a_bad_record_and_loses_nothing(lown):
    lines = [
        record("a", "He went into tlie house and sat be-\nside the fire."),
        "{half a record",
        record("b", "Il entra dans tlie mai-\nson.", language="fr"),
    ]
    (lown.folder / "in.jsonl").write_text("\n".join(lines))
    result = lown("repair", "in.jsonl", code=3)
    english, bad, french = result.stdout.splitlines()
    assert [
        json.loads(line)["ocr_postcorrection_output"]["transcription_unit"]
        for line in (english, french)
    ] == [
        "He went into the house and sat be¬\nside the fire.",
        "Il entra dans tlie mai-\nson.",
    ]
    assert bad == lines[1]
    assert "in.jsonl, line 2, is not JSON" in result.stderr


def test_repair_never_overwrites_its_source(lown):
    (lown.folder / "in.txt").write_text("tbe text")
    assert "only read" in lown("repair", "in.txt", "-o", "./in.txt", code=2).stderr


def test_evaluate_scores_text_and_knows_no_more_than_it_was_given(lown):
    for name, text in (("truth", "a b c d"), ("raw", "a x y d"), ("out", "a b y d")):
        (lown.folder / name).write_text(text)
    alone = json.loads(lown("evaluate", "truth", "out", "--json").stdout)
    assert (alone["wmer"], alone["wmer_raw"], alone["clean_kept"]) == (0.25, None, None)
    table = lown("evaluate", "truth", "out", "--raw", "raw").stdout
    assert "50.00 %   25.00 %" in table
    assert "1 fixed, 0 broken" in table


def test_evaluate_counts_a_missing_record_against_the_output(lown):
    output = {"ocr_postcorrection_output": {"transcription_unit": "x"}}
    (lown.folder / "truth.jsonl").write_text(record("a", "x", "x") + "\n" + record("b", "y", "y"))
    (lown.folder / "out.jsonl").write_text(record("a", "x", **output))
    result = lown("evaluate", "truth.jsonl", "out.jsonl", "--json")
    assert json.loads(result.stdout)["wmer"] == 0.5
    assert "no text for b" in result.stderr


def test_caption_gives_a_line_for_each_image(lown, box):
    Image.open(box / "page-1.jpg").crop((200, 640, 900, 1150)).save(box / "ship.png")
    result = lown("caption", "missing.png", box / "ship.png", "--json", code=3)
    missing, ship = map(json.loads, result.stdout.splitlines())
    assert (missing["text"], "no such file" in missing["error"]) == (None, True)
    assert any(word in ship["text"].lower() for word in ("ship", "boat", "sail"))


def test_doctor_names_the_problem_and_creates_nothing(lown):
    assert "PROBLEM" not in lown("doctor").stdout
    assert "Install tesseract-ocr-xyz" in lown("doctor", "--language", "xyz", code=1).stdout
    assert list(lown.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["status"], 1, "no archive"),
        (["run", "nowhere"], 2, "does not exist"),
        (["run", "."], 1, "Found no images or PDFs"),
        (["run", ".", "--skip", "ocr"], 2, "'repair' or 'captions'"),
        (["run", ".", "--archive", "."], 2, "is a source"),
    ],
)
def test_mistakes_get_a_message_and_an_exit_code(lown, arguments, code, message):
    assert message in lown(*arguments, code=code).stderr


@pytest.mark.parametrize("arguments", [["--help"], ["status"]])
def test_quick_commands_import_nothing_heavy(lown, database, arguments):
    imported = lown(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "typer" in imported
    assert not {"torch", "transformers", "prefect", "alembic", "numpy"} & set(imported)


def test_a_flag_beats_a_variable_which_beats_the_file(archive, monkeypatch):
    (archive / "lown.toml").write_text('language = "deu"\nworkers = 5\nocr_timeout = 7')
    monkeypatch.setenv("LOWN_ARCHIVE", str(archive))
    monkeypatch.setenv("LOWN_LANGUAGE", "fra")
    monkeypatch.setenv("LOWN_WORKERS", "6")
    monkeypatch.setenv("LOWN_SKIP", "repair,captions")
    found = load_settings(workers=3, language=None)
    assert (found.workers, found.language, found.ocr_timeout) == (3, "fra", 7)
    assert found.skip == ["repair", "captions"]


def test_a_misspelled_setting_is_refused(archive):
    (archive / "lown.toml").write_text('langauge = "deu"')
    with pytest.raises(UsageError, match=r"'langauge' .*lown\.toml"):
        load_settings(archive=archive)


def test_the_manual_names_every_command_and_option():
    manual = (ROOT / "docs/commands.md").read_text()
    for name, command in get_command(app).commands.items():
        options = [each for option in command.params for each in option.opts if each[0] == "-"]
        assert [each for each in (f"lown {name}", *options) if each not in manual] == []


def test_prefect_sees_its_telemetry_switched_off(lown):
    program = (
        "from flows.environment import prepare_environment; prepare_environment()\n"
        "from prefect.settings import get_current_settings as now\n"
        "print(now().server.analytics_enabled, now().cloud.enable_orchestration_telemetry,"
        " now().telemetry.enable_resource_metrics)"
    )
    environment = lown.environment | {"PREFECT_SERVER_ANALYTICS_ENABLED": "true"}
    assert (
        subprocess.check_output([sys.executable, "-c", program], env=environment).split()
        == [b"False"] * 3
    )
