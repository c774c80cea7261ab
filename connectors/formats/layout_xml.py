"""The text of ALTO and PAGE files, in any version of either."""

from pathlib import Path

from lxml import etree

from lown_dsl.document import HYPHENS
from lown_dsl.errors import InputError, first_line


def read_page_texts(path: Path) -> list[str]:
    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
        page_text = {"alto": _alto_text, "PcGts": _page_text}.get(etree.QName(root).localname)
        if page_text is None:
            raise ValueError("it is neither ALTO nor PAGE")
        return [page_text(page) for page in root.iter("{*}Page")]
    except (OSError, etree.XMLSyntaxError, ValueError) as error:
        raise InputError(
            f"Cannot read {path}: {first_line(error)}. Export it again as ALTO or PAGE."
        ) from error


def _alto_text(page: etree._Element) -> str:
    lines = []
    for line in page.iter("{*}TextLine"):
        text = " ".join(string.get("CONTENT", "") for string in line.iter("{*}String"))
        lines.append(text if line.find("{*}HYP") is None else text.rstrip(HYPHENS) + "-")
    return "\n".join(lines)


def _page_text(page: etree._Element) -> str:
    order = [
        reference.get("regionRef")
        for group in page.iterfind("{*}ReadingOrder/*")
        for reference in _in_order(group)
    ]
    places = {region: place for place, region in enumerate(order)}
    regions = sorted(
        page.iter("{*}TextRegion"), key=lambda region: places.get(region.get("id"), len(order))
    )
    return "\n\n".join(
        "\n".join(filter(None, map(_main_text, region.iterfind("{*}TextLine"))))
        or _main_text(region)
        for region in regions
    )


def _in_order(group: etree._Element) -> list[etree._Element]:
    members = sorted(group.iterfind("*"), key=_index)
    return [each for member in members for each in (member, *_in_order(member))]


def _main_text(element: etree._Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    main = min(element.iterfind("{*}TextEquiv"), key=_index, default=None)
    return "" if main is None else main.findtext("{*}Unicode") or ""


def _index(element: etree._Element) -> int:
    return int(element.get("index", 0))
