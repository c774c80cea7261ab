"""`lown caption`: a description of each image."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from connectors.sources.scans import decode_page
from flows.console import say, show
from lown_dsl.caption import Picture, load_captioner
from lown_dsl.errors import InputError


def caption_images(
    paths: Sequence[Path], model: str, prompt: str | None, length: int | None, *, as_json: bool
) -> int:
    captioner = cache(lambda: load_captioner(model, length))  # not loaded if no image can be read
    failures = 0
    for path in paths:
        fields: dict[str, object]
        try:
            picture = Picture(decode_page(path), prompt)
        except InputError as error:
            say(f"{path}: {error}")
            failures += 1
            fields = {"text": None, "error": str(error)}
        else:
            [description] = captioner().describe([picture])
            fields = {"text": description.text, "model": captioner().label, **description.details}
        # A failed image gets an empty line, so that lines and images stay in step.
        show(json.dumps({"image": str(path), **fields}) if as_json else str(fields["text"] or ""))
    if failures == len(paths):
        raise InputError("No image could be read.")
    return failures
