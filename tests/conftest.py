import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from connectors.database.engine import open_database
from flows.commands.demo import SAMPLES
from flows.environment import prepare_environment
from lown_dsl.repair import load_editor

prepare_environment()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real scans and test sets, which is not part of the repository."""
    default = Path(__file__).parents[2] / "shared"
    folder = Path(os.environ.get("LOWN_TEST_DATA", default)).resolve() / "data"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"No test data at {folder}; set LOWN_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def editor():
    return load_editor()


@pytest.fixture
def box(tmp_path):
    """A writable copy of the sample pages: text with a picture, a blank, and text."""
    return Path(shutil.copytree(SAMPLES, tmp_path / "box"))


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "archive").mkdir()
    return tmp_path / "archive"


@pytest.fixture
def database(archive):
    with open_database(archive) as engine:
        yield engine


class Lown:
    """The installed command, run as a user would in a folder of their own."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("LOWN_", "PREFECT_"))
        } | {"PREFECT_HOME": str(folder / "prefect-home"), "TMPDIR": str(folder.parent)}

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [Path(sys.executable).with_name("lown"), *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def __call__(self, *arguments, code=0, **variables):
        process = self.start(*arguments, **variables)
        output, errors = process.communicate(timeout=600)
        assert "Traceback" not in errors, errors
        assert process.returncode == code, errors
        return subprocess.CompletedProcess(arguments, code, output, errors)

    def sql(self, query, path="archive/archive.db"):
        with closing(sqlite3.connect(self.folder / path)) as connection:
            return connection.execute(query).fetchall()


@pytest.fixture
def lown(tmp_path):
    return Lown(tmp_path)


@pytest.fixture
def fake_tesseract(tmp_path):
    """Makes a PATH on which Tesseract runs some shell code before it reads a page."""

    def make(code):
        script = tmp_path / "bin" / "tesseract"
        script.parent.mkdir(exist_ok=True)
        real = shutil.which("tesseract")
        script.write_text(f'#!/bin/sh\ncase "$1" in --*) ;; *) {code} ;; esac\nexec {real} "$@"\n')
        script.chmod(0o755)
        return f"{script.parent}{os.pathsep}{os.environ['PATH']}"

    return make
