import pytest
from hypothesis import given
from hypothesis import strategies as st

from lown_dsl.document import Box, Edit, EditState, Page, Word, reading
from lown_dsl.repair.changes import Change, edits_from_changes
from lown_dsl.repair.terms import find_terms
from lown_dsl.repair.windows import windows_around

PROSE = st.text("abcÉ1-¬,.'! \t\n\r\u0301\u2028", max_size=80)


def edit(start, stop, raw, repaired, state=EditState.APPLIED):
    return Edit(start, stop, raw, repaired, 1.0, "model", state)


@given(st.text() | PROSE)
def test_a_page_gives_back_its_text_exactly(text):
    page = Page.from_text(text)
    assert reading(page, []).text == text
    assert [word for line in page.lines for word in line.words] == list(page.words)


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ("applied", "the cat"),
        ("accepted", "the cat"),
        ("suggested", "tbe cat"),
        ("rejected", "tbe cat"),
    ],
)
def test_only_applied_and_accepted_edits_change_the_reading(state, expected):
    page = Page.from_text("tbe cat")
    assert reading(page, [edit(0, 1, "tbe", "the", EditState(state))]).text == expected


def test_repaired_words_keep_their_place_on_each_line():
    page = Page(
        (
            Word("ofthe", " ", Box(0, 0, 60, 10)),
            Word("rnid-", "\n", Box(70, 0, 100, 10)),
            Word("dle", "", Box(0, 20, 30, 30)),
        )
    )
    edits = [edit(0, 1, "ofthe", "of the"), edit(1, 3, "rnid-\ndle", "mid-\ndle")]
    assert [(word.text, word.box) for word in reading(page, edits).words] == [
        ("of", Box(0, 0, 20, 10)),
        ("the", Box(30, 0, 60, 10)),
        ("mid-", Box(70, 0, 100, 10)),
        ("dle", Box(0, 20, 30, 30)),
    ]


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ([edit(0, 2, "a b", "ab"), edit(1, 2, "b", "h")], "two edits"),
        ([edit(0, 1, "x", "y")], "another text"),
        ([edit(1, 3, "b\nc", "bc")], "remove a line"),
    ],
)
def test_an_edit_that_would_damage_the_page_is_refused(edits, complaint):
    with pytest.raises(ValueError, match=complaint):
        reading(Page.from_text("a b\nc"), edits)


@given(PROSE, st.data())
def test_edits_change_the_chosen_terms_and_nothing_else(text, data):
    page, expected, changes = Page.from_text(text), text, []
    for term in reversed(find_terms(text)):
        assert text[term.start : term.stop] == term.head + term.seam + term.tail
        if data.draw(st.booleans()):
            new = term.respelled(data.draw(st.text("xyz", min_size=2, max_size=6)))
            changes.append(Change(term.start, term.stop, new, 1.0))
            expected = expected[: term.start] + new + expected[term.stop :]
    assert reading(page, edits_from_changes(page, changes, "model")).text == expected
    assert expected.count("\n") == text.count("\n")


@given(st.sets(st.integers(0, 299)))
def test_every_target_gets_one_window_with_its_margins(targets):
    windows = list(windows_around(sorted(targets), 300, size=40, margin=5))
    assert [target for window in windows for target in window.targets] == sorted(targets)
    for window in windows:
        assert window.stop - window.start <= 40
        assert window.start == max(window.targets[0] - 5, 0)
        assert window.stop == min(window.targets[-1] + 6, 300)
