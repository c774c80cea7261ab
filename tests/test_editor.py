from dataclasses import replace

import pytest

from connectors.formats import hipe
from lown_dsl.document import EditState, Page, reading
from lown_dsl.errors import SetupError
from lown_dsl.repair import load_editor
from lown_dsl.repair.guards import reason_to_ask


def repaired(editor, text):
    page = Page.from_text(text)
    [repair] = editor.repair([page])
    return reading(page, repair.edits).text


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("He went into tlie house aud shut the door.", "He went into the house and shut the door."),
        (
            "It was said by the (Govcrnment),\r\n\tand denied.",
            "It was said by the (Government),\r\n\tand denied.",
        ),
        (
            "They spoke of the govcrn-\nment of the day.",
            "They spoke of the govern-\nment of the day.",
        ),
        (
            "He was the master commandingthe ship at that time.",
            "He was the master commanding the ship at that time.",
        ),
        ("The report was pub lished in the spring.", "The report was published in the spring."),
        ("It is sheltered by a Jong bank of sand.", "It is sheltered by a long bank of sand."),
        ("We found [MASK] and [SEP] on tbe wall.", "We found [MASK] and [SEP] on the wall."),
    ],
)
def test_misreadings_are_repaired_and_all_else_is_kept(editor, raw, expected):
    assert repaired(editor, raw) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "We shall shew to-day that the publick is not compleat in its co-operation.",
        "He staid at Hamburgh with Mr. Smyth and Sergt. Browne until to-morrow.",
        "There warn't a sound, and I dasn't move, so we scrouched down anywheres we could.",
        "Do with us as thou wilt, for the houſe is thine and the rôle is ours.",
        "The sum of £1,329 10s. 6d. was paid on the 14th, as chapter IIL relates.",
        "xq lj tbe vv rn zzk qp ii wv",
    ],
)
def test_what_may_be_printed_so_is_left_alone(editor, text):
    assert repaired(editor, text) == text


def test_a_change_to_a_negation_is_only_suggested(editor):
    [repair] = editor.repair([Page.from_text("He said that he did uot know the prisoner at all.")])
    [edit] = repair.edits
    assert (edit.repaired, edit.state, edit.reason) == (
        "not",
        EditState.SUGGESTED,
        "changes a negation",
    )


@pytest.mark.parametrize(
    ("raw", "new", "kind"),
    [
        ("Ootober", "October", "date"),
        ("6y", "by", "number"),
        ("IL", "II", "number"),
        ("nor", "for", "negation"),
    ],
)
def test_facts_are_guarded(raw, new, kind):
    assert reason_to_ask(raw, new) == f"changes a {kind}"
    assert reason_to_ask("h0use", "house") is None


def test_other_languages_are_left_alone_with_a_reason(editor):
    french = Page.from_text("Le conseil municipal est réuni dans la salle de la mairie. " * 4)
    declared, undeclared = editor.repair([replace(french, language="fra"), french])
    assert "'fra'" in declared.abstention
    assert "does not read as English" in undeclared.abstention
    assert declared.edits == undeclared.edits == ()


def test_each_window_takes_one_pass_however_many_words_are_in_doubt(editor):
    passes = []
    with editor._encoder.model.register_forward_hook(lambda *_: passes.append(1)):
        text = repaired(editor, "He went into tlie house and sat down by the fire. " * 40)
    assert "tlie" not in text
    assert len(passes) == 1


def test_edits_do_not_depend_on_the_other_pages(editor, data):
    [path] = data.glob("hipe/dev/*snippets_dev_en*")
    pages = [Page.from_text(record.text(hipe.RAW)) for record in hipe.read_records(path)[:4]]
    together = editor.repair(pages)
    assert any(repair.edits for repair in together)
    assert together == editor.repair(pages[::-1])[::-1]


def test_a_model_that_cannot_load_is_an_error(tmp_path):
    with pytest.raises(SetupError, match=f"Cannot load the model '{tmp_path}'"):
        load_editor(str(tmp_path))
