"""The compact editor on the English HIPE-OCRepair test sets."""

import time

from benchmarks import DATA
from connectors.formats import hipe
from flows.environment import prepare_environment
from lown_dsl.document import Page
from lown_dsl.metrics import score, summarise
from lown_dsl.repair import load_editor


def main() -> None:
    prepare_environment()
    editor = load_editor()
    print("| Set | Raw | Hyphen marks alone | Repaired | Clean kept | Fixed | Broken | Words/s |")
    print("|---|---|---|---|---|---|---|---|")
    for name in ("impresso", "icdar2017", "overproof"):
        [path] = DATA.glob(f"hipe/test/*{name}*")
        records = hipe.read_records(path)
        pages = [Page.from_text(record.text(hipe.RAW)) for record in records]
        started = time.perf_counter()
        repairs = editor.repair(pages)
        speed = sum(len(page.words) for page in pages) / (time.perf_counter() - started)
        marked, repaired = [], []
        for record, page, repair in zip(records, pages, repairs, strict=True):
            truth = record.text(hipe.TRUTH)
            marked.append(score(truth, page.text, hipe.with_soft_hyphens(page.text)))
            repaired.append(score(truth, page.text, hipe.output_text(page, repair)))
        result = summarise(repaired)
        rates = (result.wmer_raw, summarise(marked).wmer, result.wmer, result.clean_kept or 0)
        cells = [f"{100 * rate:.2f}" for rate in rates]
        counts = (result.words_fixed, result.words_broken, round(speed))
        print("|", " | ".join([name, *cells, *map(str, counts)]), "|", flush=True)


if __name__ == "__main__":
    main()
