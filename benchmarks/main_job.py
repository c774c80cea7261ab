"""Time and peak memory of the commands, against bare Tesseract on the same scans in one run."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks import DATA

LOWN = Path(sys.executable).with_name("lown")


def measure(*command: str | Path) -> tuple[float, float]:
    """Seconds, and the most gigabytes that the command and its children held at once."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - started, peak / 1e9


def main() -> None:
    scans = DATA / "scans/en-loc"
    tesseract = (
        'find "$1" -name "*.jpg" -print0 | '
        'OMP_THREAD_LIMIT=1 xargs -0 -P "$2" -I {} tesseract {} - hocr 2>/dev/null'
    )
    with tempfile.TemporaryDirectory() as scratch:
        whole = ("--archive", f"{scratch}/whole")
        ocr_only = ("--archive", f"{scratch}/ocr", "--skip", "repair", "--skip", "captions")
        commands: dict[str, tuple[str | Path, ...]] = {
            "Bare Tesseract": ("sh", "-c", tesseract, "sh", scans, str(os.process_cpu_count())),
            "`run`, skipping repair and captions": (LOWN, "run", scans, *ocr_only),
            "`run`": (LOWN, "run", scans, *whole),
            "`run` again": (LOWN, "run", scans, *whole),
            "`status`": (LOWN, "status", *whole),
            "`--help`": (LOWN, "--help"),
        }
        results = {name: measure(*command) for name, command in commands.items()}
        subprocess.run([LOWN, "status", *whole], check=True)
    print("\n| Command | Seconds | Ratio to bare Tesseract | Peak GB |\n|---|---|---|---|")
    for name, (seconds, peak) in results.items():
        ratio = seconds / results["Bare Tesseract"][0]
        print(f"| {name} | {seconds:.1f} | {ratio:.3f} | {peak:.2f} |")


if __name__ == "__main__":
    main()
