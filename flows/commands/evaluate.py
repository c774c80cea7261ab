"""`lown evaluate`: scores a file against its truth."""

import json
from collections import defaultdict, deque
from dataclasses import asdict
from pathlib import Path

from connectors.formats import hipe
from connectors.formats.page_texts import read_pages, read_pages_matching
from flows.console import percent, say, show
from lown_dsl.errors import InputError, UsageError
from lown_dsl.metrics import Score, Summary, score, score_page, summarise

_NEED_NO_RAW_TEXT = ("texts", "wmer", "wmer_pooled", "cmer")


def evaluate_files(truth: Path, output: Path, raw: Path | None, *, as_json: bool) -> None:
    records = hipe.is_hipe(truth)
    if records != hipe.is_hipe(output) or (records and raw):
        raise UsageError("Give two .jsonl files, or else text files throughout.")
    scores = _score_records(truth, output) if records else _score_pages(truth, output, raw)
    if not scores:
        raise InputError(f"{truth} has no text to score against. Check the file.")
    result, has_raw = summarise(scores), records or raw is not None
    if as_json:
        known = asdict(result) if has_raw else _NEED_NO_RAW_TEXT
        fields = {name: value if name in known else None for name, value in asdict(result).items()}
        show(json.dumps(fields, indent=2))
    else:
        show(_table(result, has_raw=has_raw))


def _score_records(truth: Path, output: Path) -> list[Score]:
    hypotheses = hipe.read_records(output)
    layer = hipe.OUTPUT if any(record.has(hipe.OUTPUT) for record in hypotheses) else hipe.RAW
    if layer == hipe.RAW:
        say(f"{output} has no {hipe.OUTPUT}, so its raw OCR is scored.")
    # Ids repeat in some published sets; such records pair up in order.
    by_id: defaultdict[str, deque[hipe.Record]] = defaultdict(deque)
    for record in hypotheses:
        by_id[record.document_id].append(record)
    scores = []
    for record in hipe.read_records(truth):
        match = by_id[record.document_id].popleft() if by_id[record.document_id] else None
        if record.is_excluded:
            continue
        texts = record.text(hipe.TRUTH), record.text(hipe.RAW)
        if match and match.has(layer):
            scores.append(score(*texts, match.text(layer)))
        else:
            say(f"{output} has no text for {record.document_id}, which is scored as empty.")
            scores.append(score(*texts, ""))
    return scores


def _score_pages(truth: Path, output: Path, raw: Path | None) -> list[Score]:
    truths = read_pages(truth)
    outputs = read_pages_matching(output, str(truth), len(truths))
    raws = read_pages_matching(raw, str(truth), len(truths)) if raw else outputs
    return [
        score_page(*page) for page in zip(truths, raws, outputs, strict=True) if page[0].strip()
    ]


def _table(result: Summary, *, has_raw: bool) -> str:
    rates = (
        ("wMER, mean", result.wmer_raw, result.wmer),
        ("wMER, pooled", result.wmer_raw_pooled, result.wmer_pooled),
        ("cMER, mean", result.cmer_raw, result.cmer),
    )
    lines = [f"{f'{result.texts} text(s)':<14}{'raw':>9}{'output':>10}"]
    lines += [
        f"{name:<14}{percent(before if has_raw else None):>9}{percent(after):>10}"
        for name, before, after in rates
    ]
    if has_raw:
        low, high = result.pcis_interval
        lines += [
            f"Clean kept    {percent(result.clean_kept)}",
            f"Words         {result.words_fixed} fixed, {result.words_broken} broken",
            f"Made worse    {result.texts_worse} text(s)",
            f"Word PCIS     {result.pcis:.4f} (95 % interval {low:.4f} to {high:.4f})",
        ]
    return "\n".join(lines)
