"""Finds a model's files, by hub name or folder, and names the revision that they hold."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lown_dsl.errors import SetupError, first_line

COMPACT_EDITOR = "answerdotai/ModernBERT-base"
COMPACT_CAPTIONER = "HuggingFaceTB/SmolVLM-256M-Instruct"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    folder: Path
    label: str  # name@revision, stored with every result


@contextmanager
def open_checkpoint(model: str) -> Iterator[Checkpoint]:
    """The model's files, downloaded if need be. A failure to load them in the block is reworded."""
    from transformers.utils import logging

    try:
        checkpoint = _in_folder(Path(model)) if Path(model).is_dir() else _from_hub(model)
        before = logging.set_tqdm_hook(
            lambda bar, args, options: bar(*args, **options | {"disable": True})
        )
        try:
            yield checkpoint
        finally:
            logging.set_tqdm_hook(before)
    except Exception as error:  # transformers, safetensors and the hub share no base class
        raise SetupError(
            f"Cannot load the model '{model}': {first_line(error)}. Check the name and the "
            "connection to the Hugging Face hub, or name a folder that holds the model."
        ) from error


def downloaded_folder(model: str) -> Path | None:
    """Where the hub's cache holds the model, if it does."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config = try_to_load_from_cache(model, "config.json")
    except HFValidationError as error:
        raise SetupError(f"'{model}' is neither a folder nor a model's name.") from error
    if isinstance(config, str) and any(Path(config).parent.glob("*.safetensors")):
        return Path(config).parent
    return None


def _from_hub(model: str) -> Checkpoint:
    from huggingface_hub import snapshot_download

    # A downloaded model is used as it is: no request leaves the machine, and results stay the same.
    folder = downloaded_folder(model)
    if folder is None:
        # config.json comes last, so that an interrupted download does not pass for a whole one.
        wanted = ["*.safetensors", "*.json", "*.txt", "*.jinja", "*.model"]
        snapshot_download(model, allow_patterns=wanted, ignore_patterns=["config.json", "*/*"])
        folder = Path(snapshot_download(model, allow_patterns=["config.json"]))
    return Checkpoint(folder, f"{model}@{folder.name[:12]}")


def _in_folder(folder: Path) -> Checkpoint:
    revision = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as weights:
            revision.update(hashlib.file_digest(weights, "sha256").digest())
    return Checkpoint(folder, f"{folder.resolve().name}@{revision.hexdigest()[:12]}")
