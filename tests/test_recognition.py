import numpy as np
import pytest
from PIL import Image, ImageDraw

from connectors.database.results import PageRef
from connectors.ocr.tesseract import find_tesseract, one_thread_each
from connectors.sources import images
from connectors.sources.scans import decode_page, examine
from flows.recognition import recognise
from lown_dsl.document import Box
from lown_dsl.errors import InputError, SetupError
from lown_dsl.metrics import score_page


@pytest.fixture
def read(archive):
    def read(path, index=0):
        with one_thread_each():
            return recognise(
                PageRef(1, "id", "document", path, index), find_tesseract("eng", 120), archive
            )

    return read


@pytest.mark.parametrize(
    "name",
    ["exif3.jpg", "exif6.jpg", "exif8.jpg", "cmyk.tif", "gray16.tif"],
)
def test_a_page_is_read_however_its_image_is_stored(data, read, name):
    text = read(data / f"formats/derived/page_{name}").page.text
    truth = (data / "formats/derived/page.gt.txt").read_text()
    assert score_page(truth, text, text).words.rate < 0.2


def test_ink_on_a_transparent_ground_lands_on_white(tmp_path):
    image = Image.new("RGBA", (2, 1))
    image.putpixel((0, 0), (0, 0, 0, 255))
    image.save(tmp_path / "a.png")
    assert np.asarray(decode_page(tmp_path / "a.png").convert("L")).tolist() == [[0, 255]]


def test_each_page_of_a_tiff_is_its_own(data, read):
    path = data / "formats/derived/multipage_g4.tif"
    truth = path.with_suffix(".gt.txt").read_text().split("\f")[2]
    text = read(path, 2).page.text
    assert examine(path).page_count == 3
    assert score_page(truth, text, text).words.rate < 0.1


def test_an_engraving_is_cropped_in_the_pixels_of_the_scan(data, read, archive):
    found = read(data / "formats/pdf/ocrmypdf_c02-22.pdf")
    [(crop, figure)] = found.figures.items()
    engraving = Box(40, 120, 395, 805)
    assert found.size == pytest.approx((800, 981), abs=1)
    assert figure.box.overlap(engraving) > 0.75 * (figure.box | engraving).area
    assert "TIP-TOED ALONG" in figure.printed_caption
    assert decode_page(archive / crop).size == (figure.box.width, figure.box.height)


def test_a_page_that_one_threshold_loses_is_still_read(data, read):
    path = data / "scans/en-loc/mss83434314-25.jpg"
    text = read(path).page.text
    assert score_page(path.with_suffix(".gt.txt").read_text(), text, text).words.rate < 0.3


def test_a_bare_page_in_a_black_border_is_blank(box, read):
    image = Image.open(box / "page-2.jpg")
    ImageDraw.Draw(image).rectangle((0, 0, *image.size), outline="black", width=40)
    image.save(box / "border.png")
    found = read(box / "border.png")
    assert (found.is_blank, found.figures) == (True, {})


def test_a_page_with_marks_is_never_blank(box, read, monkeypatch, fake_tesseract):
    monkeypatch.setenv("PATH", fake_tesseract('echo "<html/>" > "$2.hocr"; exit 0'))
    with pytest.raises(InputError, match="has marks, but Tesseract read nothing"):
        read(box / "page-3.jpg")


def test_a_pdf_page_whose_image_is_ruined_is_not_blank(box):
    Image.open(box / "page-3.jpg").save(box / "a.pdf")
    content = (box / "a.pdf").read_bytes()
    start, stop = content.index(b"\xff\xd8"), content.rindex(b"\xff\xd9")
    (box / "a.pdf").write_bytes(content[:start] + bytes(stop - start) + content[stop:])
    with pytest.raises(InputError, match="damaged"):
        decode_page(box / "a.pdf")


def test_an_encrypted_pdf_asks_for_a_decrypted_copy(data):
    assert "password" in examine(data / "formats/pdf/pypdf_password.pdf").problem


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_an_oversized_page_is_refused(tmp_path, monkeypatch, name):
    Image.fromarray(np.zeros((1000, 1000), np.uint8)).save(tmp_path / name)
    monkeypatch.setattr(images, "MOST_PIXELS", 900_000)
    with pytest.raises(InputError, match="1000 x 1000 pixels, over the limit"):
        decode_page(tmp_path / name)


@pytest.mark.parametrize(
    ("code", "reason"),
    [("kill -SEGV $$", "status -11"), ("exec sleep 30", "over 1 s"), ("exit 0", "no output")],
)
def test_a_crash_or_hang_of_tesseract_fails_the_page(
    box, monkeypatch, fake_tesseract, code, reason
):
    monkeypatch.setenv("PATH", fake_tesseract(code))
    with pytest.raises(InputError, match=reason):
        find_tesseract("eng", 1).read(decode_page(box / "page-2.jpg"))


def test_a_missing_language_is_refused_rather_than_dropped():
    with pytest.raises(SetupError, match="Install tesseract-ocr-xyz"):
        find_tesseract("eng+xyz", 60)
