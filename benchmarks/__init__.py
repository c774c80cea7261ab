"""Measurements on the test data. Run each as `python -m benchmarks.NAME` from the repository."""

import os
from pathlib import Path

DATA = Path(os.environ.get("LOWN_TEST_DATA", "../shared")).resolve() / "data"
