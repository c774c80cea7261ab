from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.formats.hocr import parse_hocr
from connectors.formats.layout_xml import read_page_texts
from connectors.sources.transcriptions import transcription_of
from lown_dsl.caption.alt_text import as_alt_text
from lown_dsl.document import Box
from lown_dsl.errors import InputError
from lown_dsl.metrics import score_page

WORDS = st.lists(st.text("aé<&'\"1", min_size=1, max_size=5), min_size=1, max_size=4)
PARAGRAPHS = st.lists(st.lists(WORDS, min_size=1, max_size=3), max_size=3)


@given(PARAGRAPHS, st.sampled_from(["ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat"]))
def test_hocr_gives_words_lines_and_paragraphs(paragraphs, line_class):
    def line(words):
        spans = "".join(
            f"<span class='ocrx_word' title='bbox 1 2 3 4; x_wconf 93'><b>{escape(word)}</b></span>"
            for word in [*words, " "]
        )
        return f"<span class='{line_class}'>{spans}</span>"

    body = "".join(f"<p class='ocr_par'>{''.join(map(line, lines))}</p>" for lines in paragraphs)
    page = parse_hocr(
        f"<html xmlns='http://www.w3.org/1999/xhtml'>{body}</html>".encode(), "eng"
    ).page
    assert page.text == "\n\n".join("\n".join(map(" ".join, lines)) for lines in paragraphs)
    assert {(word.box, word.confidence) for word in page.words} <= {(Box(1, 2, 3, 4), 0.93)}


def test_alto_and_page_files_of_one_page_give_the_same_text(data):
    [alto] = read_page_texts(data / "formats/alto/transkribus_drey1834_0031.xml")
    [page] = read_page_texts(data / "formats/page/transkribus_drey1834_0031.xml")
    assert len(page.split()) > 100
    assert score_page(page, alto, alto).words.rate < 0.02


def test_page_xml_follows_its_reading_order_and_main_readings(tmp_path):
    (tmp_path / "a.gt.xml").write_text(
        """<PcGts><Page><ReadingOrder><OrderedGroup>
        <RegionRefIndexed index="1" regionRef="a"/><RegionRefIndexed index="0" regionRef="b"/>
        </OrderedGroup></ReadingOrder>
        <TextRegion id="a"><TextEquiv><Unicode>second</Unicode></TextEquiv></TextRegion>
        <TextRegion id="b"><TextLine><TextEquiv index="2"><Unicode>flrst</Unicode></TextEquiv>
        <TextEquiv index="1"><Unicode>first</Unicode></TextEquiv></TextLine></TextRegion>
        </Page></PcGts>"""
    )
    assert transcription_of(tmp_path / "a.tif", 1) == ["first\n\nsecond"]


def test_xml_entities_do_not_reach_other_files(tmp_path):
    (tmp_path / "secret").write_text("closed record")
    (tmp_path / "a.xml").write_text(
        f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/secret">]><PcGts><Page><TextRegion>'
        "<TextEquiv><Unicode>open &e;</Unicode></TextEquiv></TextRegion></Page></PcGts>"
    )
    assert read_page_texts(tmp_path / "a.xml") == ["open "]


@pytest.mark.parametrize(
    "content",
    [
        "café\nau lait\fend",
        "\ufeffcafé\r\nau lait\r\n\fend\r\n\f\r\n",
        "cafe\u0301\rau lait\fend\f",
    ],
)
def test_a_transcription_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "v1.2.gt.txt").write_bytes(content.encode())
    assert transcription_of(tmp_path / "v1.2.pdf", 2) == ["café\nau lait", "end"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("café".encode("cp1252"), "not UTF-8"),
        ("cafe".encode("utf-16-le"), "UTF-16"),
        (b"a\fb", "has 2 page"),
    ],
)
def test_an_unusable_transcription_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.gt.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"a.gt.txt .*{cause}"):
        transcription_of(tmp_path / "a.tif", 1)


def test_old_ocr_and_empty_files_are_not_taken_for_truth(tmp_path):
    (tmp_path / "a.txt").write_text("old OCR")
    (tmp_path / "b.gt.txt").write_text("\n")
    assert (
        transcription_of(tmp_path / "a.tif", 1) == transcription_of(tmp_path / "b.tif", 1) == [None]
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (" In this image we can see a ship. We can also see some text.", "A ship."),
        ("This is a map.\nIt shows a bay. It is old.", "A map. It shows a bay."),
        ("A ship. A ship. A ship. It has three", "A ship."),
        ("", ""),
    ],
)
def test_alt_text_has_no_preamble_loop_or_cut_off_sentence(answer, expected):
    assert as_alt_text(answer) == expected
