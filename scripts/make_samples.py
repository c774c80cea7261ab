"""Draws the demo's sample pages: an invented pamphlet, set in type and then worn.

Run from the repository root. It needs DejaVu Serif (Debian: fonts-dejavu-core).
"""

import math
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FOLDER = Path("flows/samples/lown-demo")
FONT = "DejaVuSerif.ttf"
WIDTH, HEIGHT, MARGIN = 2200, 3000, 220
TYPE_SIZE, LEADING, COLUMNS = 46, 68, 72
PAPER, INK = np.array([232, 221, 196]), np.array([52, 42, 36])
WEAR = 0.3
CAPTION = "THE PACKET LEAVING THE HARBOUR."

FIRST_PAGE = """THE HARBOUR AND ITS TRADE
The harbour lies at the mouth of a shallow river, and is sheltered from the west by a long bank \
of shingle. At low water nothing larger than a fishing boat can cross the bar, and the masters \
of the coasting vessels are obliged to wait in the roads until the tide shall serve. The \
merchants of the town have several times petitioned for a stone pier, but the expense has always \
been thought greater than the trade would bear.
The principal exports are corn, wool and timber, which are brought down from the country in \
barges. Coal and salt are received in return. A packet sails every week, when the weather will \
permit, and carries the letters together with such passengers as are willing to endure the \
voyage."""
SECOND_PAGE = """THE GREAT STORM
The oldest inhabitants still speak of the winter in which the sea broke through the bank. The \
wind had been rising since the morning, and before midnight the water stood above the steps of \
the custom house. Many families were taken from their upper windows in boats, and were lodged in \
the church until the flood had fallen. It is remarkable that every person in the lower town was \
saved, although the greater part of their furniture was carried away.
A public meeting was held on the following day, at which it was resolved to open a subscription \
for the relief of the sufferers. The farmers of the neighbourhood sent wagons of bread and \
blankets, and the carpenters offered their labour without charge. Within a month the breach had \
been closed with stakes and clay, and the business of the port went forward as before.
The committee afterwards published an account of the money which had passed through their hands. \
They observed that the bank had been neglected for many years, and recommended that a surveyor \
should examine it every autumn and report upon its condition. This advice has been followed ever \
since, and the present work is believed to be considerably stronger than the old.
The visitor who wishes to judge for himself should walk along the summit in the evening, when \
the boats are coming home. He will find the path rough in places, but the prospect of the town \
and of the distant hills will amply repay him for his trouble."""


def set_type(text: str) -> tuple[Image.Image, int]:
    """The page as ink on nothing, and where its text ends."""
    sheet = Image.new("L", (WIDTH, HEIGHT))
    draw, font = ImageDraw.Draw(sheet), ImageFont.truetype(FONT, TYPE_SIZE)
    title, *paragraphs = text.split("\n")
    draw.text((WIDTH / 2, MARGIN), title, 255, ImageFont.truetype(FONT, 64), anchor="mt")
    top = MARGIN + 2 * LEADING
    for paragraph in paragraphs:
        for line in textwrap.wrap(paragraph, COLUMNS, initial_indent="    "):
            draw.text((MARGIN, top), line, 255, font)
            top += LEADING
    return sheet, top


def engrave_ship(width: int, height: int) -> Image.Image:
    plate = Image.new("L", (width, height))
    draw = ImageDraw.Draw(plate)

    def shape(*points: tuple[float, float], ink: int) -> None:
        draw.polygon([(x * width, y * height) for x, y in points], ink, outline=255, width=6)

    for row in range(0, height, 10):
        sea = row > 0.7 * height
        swell = 9 if sea else 0
        wave = [(x, row + swell * math.sin(x / 22 + row / 25)) for x in range(0, width + 1, 4)]
        draw.line(wave, 255 if sea else 150, 6 if sea else 2)
    for mast, top in ((0.36, 0.12), (0.56, 0.06)):
        shape(
            (mast - 0.004, top),
            (mast + 0.004, top),
            (mast + 0.004, 0.7),
            (mast - 0.004, 0.7),
            ink=255,
        )
        shape((mast, top), (mast + 0.06, top + 0.02), (mast, top + 0.045), ink=255)
        for upper, lower, half in ((top + 0.07, 0.36, 0.055), (0.39, 0.62, 0.075)):
            left, right = mast - half, mast + half
            shape(
                (left, upper), (right, upper), (right + 0.02, lower), (left - 0.015, lower), ink=0
            )
    shape((0.65, 0.2), (0.84, 0.6), (0.68, 0.62), ink=0)
    shape((0.2, 0.64), (0.3, 0.67), (0.72, 0.67), (0.86, 0.6), (0.72, 0.82), (0.26, 0.82), ink=255)
    draw.rectangle((0, 0, width - 1, height - 1), outline=255, width=8)
    return plate


def wear(sheet: Image.Image, seed: int) -> Image.Image:
    """Uneven inking that breaks thin strokes, on blotchy paper, scanned coarsely."""
    generator = np.random.default_rng(seed)

    def mottle(grain: int) -> np.ndarray:
        noise = generator.normal(size=(HEIGHT // grain, WIDTH // grain)).astype(np.float32)
        return np.asarray(Image.fromarray(noise).resize(sheet.size, Image.Resampling.BICUBIC))

    spread = np.asarray(sheet.filter(ImageFilter.GaussianBlur(1.6))) / 255
    pressure = spread * (1 + WEAR * mottle(4) + 0.05 * mottle(150))
    ink = np.clip((pressure - 0.42) * 5 + 0.5, 0, 1)[..., None]
    paper = PAPER + 3 * mottle(300)[..., None]
    page = Image.fromarray((paper * (1 - ink) + INK * ink).clip(0, 255).astype(np.uint8))
    return page.reduce(2)


def main() -> None:
    first, bottom = set_type(FIRST_PAGE)
    first.paste(engrave_ship(1400, 1000), (400, bottom + 120))
    caption_font = ImageFont.truetype(FONT, TYPE_SIZE)
    ImageDraw.Draw(first).text((WIDTH / 2, bottom + 1180), CAPTION, 255, caption_font, anchor="mt")
    pages = (
        (first, f"{FIRST_PAGE}\n{CAPTION}"),
        (Image.new("L", (WIDTH, HEIGHT)), None),
        (set_type(SECOND_PAGE)[0], SECOND_PAGE),
    )
    FOLDER.mkdir(parents=True, exist_ok=True)
    for number, (sheet, text) in enumerate(pages, 1):
        wear(sheet, seed=number).save(FOLDER / f"page-{number}.jpg", quality=70, dpi=(150, 150))
        if text:
            (FOLDER / f"page-{number}.gt.txt").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
