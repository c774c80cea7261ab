import hipe_ocrepair_scorer as oracle
import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.formats import hipe
from lown_dsl.metrics import Counts, normalised_words, score, score_page, summarise

AWKWARD = st.text("aAouß ꝛŒæİ_1-—¬\n.\u0364\u0301ﬁ", max_size=40)


@given(AWKWARD | st.text())
def test_normalisation_agrees_with_the_official_scorer(text):
    assert " ".join(normalised_words(text)) == oracle.norm(text)


@given(AWKWARD, AWKWARD)
def test_counts_agree_with_the_official_scorers_aligner(truth, text):
    ours = score(truth, text, text)
    for counts, align in (
        (ours.words, jiwer.process_words),
        (ours.characters, jiwer.process_characters),
    ):
        theirs = align(oracle.norm(truth), oracle.norm(text))
        assert counts == Counts(
            theirs.hits, theirs.substitutions, theirs.deletions, theirs.insertions
        )


@pytest.mark.parametrize(
    ("name", "wmer"), [("impresso", 7.23), ("icdar", 12.76), ("overproof", 23.30)]
)
def test_raw_wmer_is_the_published_figure(data, name, wmer):
    [path] = data.glob(f"hipe/test/*{name}*")
    texts = [(each.text(hipe.TRUTH), each.text(hipe.RAW)) for each in hipe.read_records(path)]
    result = summarise([score(truth, raw, raw) for truth, raw in texts])
    assert round(100 * result.wmer_raw, 2) == wmer


def test_summary_agrees_with_the_official_scorer(data):
    [path] = data.glob("hipe/dev/*overproof*")
    records = hipe.read_records(path)
    for record in records:
        output = record.text(hipe.RAW).replace("tho ", "the ").replace(" at ", " al ")
        record.fields[hipe.OUTPUT] = {"transcription_unit": output}
    ours = summarise(
        [score(*map(each.text, (hipe.TRUTH, hipe.RAW, hipe.OUTPUT))) for each in records]
    )
    theirs = oracle.Evaluation([each.fields for each in records]).score_over_datasets()
    theirs = theirs["averaged_scores"]
    assert ours.wmer == pytest.approx(theirs["wmer_macro"][0])
    assert ours.cmer == pytest.approx(theirs["cmer_macro"][0])
    assert ours.wmer_pooled == pytest.approx(theirs["wmer_micro"][0])
    pcis, *interval = theirs["pcis_wmer_macro"]
    assert ours.pcis == pytest.approx(pcis)
    assert ours.pcis_interval == pytest.approx(interval, abs=0.03 * (interval[1] - interval[0]))


def test_fixed_and_broken_words_are_counted_apart():
    result = score("the cat sat on the mat", "tbe cat sat ou the mat", "the cot sat ou the mat")
    assert (result.fixed, result.broken, result.clean_kept) == (1, 1, 0.75)
    assert result.words.rate == result.raw_words.rate


def test_words_that_repair_did_not_touch_are_not_broken_by_swapped_columns():
    # The raw text aligns best on its `a` column, and the repaired text on its `b` column.
    page = "z z z z {} b4 b5 a1 a2 a3 a4 z z z z z"
    result = score("a1 a2 a3 a4 b1 b2 b3 b4 b5", page.format("x x x"), page.format("b1 b2 b3"))
    assert (result.raw_words.hits, result.words.hits) == (4, 5)
    assert (result.fixed, result.broken) == (3, 0)


def test_dropped_words_are_broken():
    assert score("a b c d", "a b c d", "a d").broken == 2


def test_empty_texts_match_and_have_nothing_to_keep():
    result = score("", "", "")
    assert (result.words.rate, result.clean_kept) == (0, None)


@pytest.mark.parametrize("hyphen", ["-\n", "¬\n", "⸗\n", "- \r\n  "])
def test_joining_a_hyphen_earns_nothing_on_a_page(hyphen):
    result = score_page(
        "right between cafe\u0301s", f"right be{hyphen}tween cafés", "right between cafés"
    )
    assert (result.raw_words.rate, result.words.rate, result.fixed) == (0, 0, 0)
