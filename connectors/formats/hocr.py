"""Reads Tesseract's hOCR."""

import re
import unicodedata
from dataclasses import dataclass, replace

from lxml import etree

from lown_dsl.document import Box, Page, Word


@dataclass(frozen=True, slots=True)
class Layout:
    page: Page
    pictures: tuple[Box, ...]  # blocks that Tesseract took for pictures, rightly or not


def parse_hocr(markup: bytes, language: str) -> Layout:
    root = etree.fromstring(markup, etree.XMLParser(resolve_entities=False))
    words: list[Word] = []
    for paragraph in _of_class(root, "ocr_par"):
        # Lines come as ocr_line, ocr_header, ocr_caption and ocr_textfloat: take any child.
        for line in paragraph:
            if line_words := [
                word for span in _of_class(line, "ocrx_word") for word in _words(span)
            ]:
                words += [*line_words[:-1], replace(line_words[-1], gap="\n")]
        if words:
            words[-1] = replace(words[-1], gap="\n\n")
    if words:
        words[-1] = replace(words[-1], gap="")
    pictures = tuple(_box(block) for block in _of_class(root, "ocr_photo"))
    return Layout(Page(tuple(words), language), pictures)


def _of_class(parent: etree._Element, name: str) -> list[etree._Element]:
    return parent.findall(f".//*[@class='{name}']")


def _words(span: etree._Element) -> list[Word]:
    """Usually one word. Tesseract also reports rules and stains, as words of white space."""
    text = unicodedata.normalize("NFC", "".join(span.itertext()))
    confidence = float(_property(span, "x_wconf")[0]) / 100
    return [Word(piece, " ", _box(span), confidence) for piece in text.split()]


def _box(element: etree._Element) -> Box:
    return Box(*map(int, _property(element, "bbox")))


def _property(element: etree._Element, name: str) -> list[str]:
    match = re.search(rf"\b{name} ([^;]+)", element.get("title", ""))
    if match is None:
        raise ValueError(f"an hOCR element on line {element.sourceline} has no {name}")
    return match[1].split()
