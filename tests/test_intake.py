import os
import shutil

import pytest
from PIL import Image
from sqlalchemy import text

from flows.intake import take_in


@pytest.fixture
def pages(database):
    """Takes sources in, and gives the given columns of every page in the archive."""

    def pages(*sources, columns="page_id, document, page_number"):
        pages.notes = take_in(database, sources, workers=2)
        with database.connect() as connection:
            query = text(f"SELECT {columns} FROM v_pages ORDER BY document, page_number")
            return [tuple(row) for row in connection.execute(query)]

    return pages


def scan(path, shade):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", (20, 20), shade).save(path)


def test_pages_come_in_natural_order_and_litter_is_counted(pages, tmp_path):
    box = tmp_path / "box"
    for shade, name in enumerate(["p10.TIF", "p2.png", "P1 & é.jpg", "inner/a.png", "bound.pdf"]):
        scan(box / name, shade)
    (box / "._p2.png").write_bytes(b"\0\5\26\7")
    (box / "notes.docx").touch()
    (box / "loop").symlink_to(box)
    assert pages(box, columns="document, page_number, source_path") == [
        ("box", 1, f"{box}/P1 & é.jpg"),
        ("box", 2, f"{box}/p2.png"),
        ("box", 3, f"{box}/p10.TIF"),
        ("box/bound.pdf", 1, f"{box}/bound.pdf"),
        ("box/inner", 1, f"{box}/inner/a.png"),
    ]
    assert pages.notes == ["Ignored 2 file(s) that are not scans: 1 hidden, 1 .docx."]


def test_overlapping_sources_and_second_runs_add_nothing(pages, box):
    first = pages(box, box / "page-1.jpg")
    assert len(first) == 3
    assert pages(box.parent) == pages(box) == first


def test_page_ids_outlast_a_move(pages, box, tmp_path):
    shutil.copy(box / "page-2.jpg", box / "page-4.jpg")
    before = pages(box)
    (tmp_path / "shelf").mkdir()
    moved = box.rename(tmp_path / "shelf" / "box")
    assert pages(moved) == before
    assert all(path.startswith(f"{moved}/") for (path,) in pages(moved, columns="source_path"))


def test_page_ids_follow_their_content_when_files_are_renumbered(pages, box):
    before = [page_id for page_id, _, _ in pages(box)]
    (box / "page-3.jpg").rename(box / "page-4.jpg")
    (box / "page-2.jpg").rename(box / "page-3.jpg")
    scan(box / "page-2.jpg", 0)
    after = [page_id for page_id, _, _ in pages(box)]
    assert [after[0], *after[2:]] == before


def test_folders_of_the_same_name_stay_apart(pages, tmp_path):
    scan(tmp_path / "a/scans/1.png", 0)
    scan(tmp_path / "b/scans/1.png", 0)
    found = pages(tmp_path / "a/scans", tmp_path / "b/scans")
    assert [document for _, document, _ in found] == ["b/scans", "scans"]
    assert found[0][0] != found[1][0]


def test_a_replaced_scan_leaves_the_views_but_keeps_its_rows(pages, box):
    before = pages(box)
    original = (box / "page-1.jpg").read_bytes()
    scan(box / "page-1.jpg", 0)
    after = pages(box)
    assert after[0] != before[0]
    assert after[1:] == before[1:]
    (box / "page-1.jpg").write_bytes(original)
    assert pages(box) == before


def test_a_file_that_cannot_be_opened_is_one_failed_row_until_mended(pages, tmp_path):
    box = tmp_path / "box"
    box.mkdir()
    (box / "a.pdf").write_text("not a PDF")
    (box / "b.tif").touch()
    (box / "c.png").symlink_to("nowhere")
    (box / os.fsdecode(b"d\xe9.png")).touch()
    os.mkfifo(box / "e.png")
    found = pages(box, columns="status, reason, page_id")
    causes = ["not an image", "No such file", "not valid UTF-8", "pipe", "not a PDF"]
    assert [status for status, _, _ in found] == ["failed"] * 5
    assert all(cause in reason for cause, (_, reason, _) in zip(causes, found, strict=True))
    assert pages(box, columns="status, reason, page_id") == found
    scan(box / "b.tif", 0)
    assert pages(box, columns="status")[:2] == [("pending",), ("failed",)]
