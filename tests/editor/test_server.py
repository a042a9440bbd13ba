import unicodedata

import pytest
from lsprotocol import types

GAME, TESTS, PART, VARIANT = "feast.rules", "feast.test.rules", "lib/drawing.rules", "big.rules"


def underlined(editor, name, old="", new=""):
    found = editor.diagnostics(name, editor.text(name).replace(old, new))
    return [editor.covered(name, one.range) for one in found]


@pytest.mark.parametrize("name", [GAME, TESTS, PART, VARIANT])
def test_a_sound_file_has_no_diagnostics(editor, name):
    assert editor.diagnostics(name) == []


def test_a_mistake_comes_and_goes_while_typing(editor):
    assert underlined(editor, GAME, "{my meal}", "{my mael}") == ["mael"]
    assert "Did you mean `meal`?" in editor.diagnostics(GAME)[0].message
    assert underlined(editor, GAME, "mael", "meal") == []


def test_places_allow_for_what_the_parser_normalises(editor):
    text = unicodedata.normalize("NFD", editor.text(GAME)).replace("\n", "\r\n")
    editor.type(GAME, "\ufeff" + text.replace("makes", "ma\u200bkes"))
    assert underlined(editor, GAME, "{my meal}", "{my mael}") == ["mael"]


def test_a_warning(editor):
    (found,) = editor.diagnostics(GAME, editor.text(GAME) + "counter spare = 0\n")
    assert found.severity == types.DiagnosticSeverity.Warning
    assert editor.covered(GAME, found.range) == "spare"


def test_tests_are_checked_against_the_unsaved_game(editor):
    editor.type(GAME, editor.text(GAME).replace("plate", "tray"))
    assert underlined(editor, TESTS) == ["plate", "plate"]


def test_a_part_is_checked_within_its_game_which_shows_it_too(editor):
    assert underlined(editor, PART, "the deck", "the dekc") == ["dekc"]
    assert underlined(editor, GAME) == ['use "lib/drawing"']


def test_a_part_that_nothing_uses_may_lean_on_names_from_elsewhere(editor):
    text = "phase Tidy\n  shuffle pile\nend when pile is empty\n"
    assert editor.diagnostics("lib/new.rules", text) == []
    assert underlined(editor, "lib/new.rules", "end when", "zone z: may run out\nend when")


def test_an_unsaved_game_is_told_what_it_lacks(editor):
    found = editor.diagnostics("untitled:Untitled-1", 'game "New"\nplayers 2\nwinners: everyone')
    assert [one.message.split("\n")[0] for one in found] == [
        "The game does not say how it is played."
    ]


@pytest.mark.parametrize("text", ['extends "nowhere"', "play \x07", '"', "| a"])
def test_a_file_that_cannot_be_read_gets_one_diagnostic_and_answers(editor, text):
    assert len(editor.diagnostics("odd.rules", text)) == 1
    at = editor.at("odd.rules", text + "‸")
    assert editor.ask("hover", types.HoverParams(**at)) is None
    assert editor.ask("completion", types.CompletionParams(**at)) is not None


@pytest.mark.parametrize(
    ("name", "typed", "wanted", "unwanted"),
    [
        (GAME, "pha‸", ["phase", "each"], ["shuffle", "deck"]),
        (GAME, "phase P\n  ‸", ["shuffle", "Refill", "Eat"], ["zone", "deck"]),
        (GAME, "phase P\n  move ( (\n  shuffle the ‸", ["deck"], ["Eat", "Wing"]),
        (GAME, 'phase P\n  say "🥩é {my pl‸', ["plate", "hand", "left"], ["deck", "value"]),
        (GAME, "phase P with x\n  let y = 1\n  if a\n    let z = 1\n  if ‸", ["x", "y"], ["z"]),
        (GAME, "define d = my hand\n  where ‸", ["Meat", '"Pão Doce"'], ["shuffle"]),
        (GAME, "phrase toss (x) far away: shuffle x\nphase P\n  to‸", ["toss"], ["far away"]),
        (GAME, "phrase toss (x) far away: shuffle x\nphase P\n  toss ‸", ["deck"], ["far away"]),
        (GAME, "phrase toss (x) far away: shuffle x\nphase P\n  toss deck ‸", ["far away"], []),
        (GAME, "card Filé\n  wh‸", ["while", "when", "shuffle", "Refill"], ["zone"]),
        (GAME, "card Filé\n  when this leaves my hand\n    ‸", ["shuffle"], ["while"]),
        (GAME, "every Meat: while this is in my ‸", ["plate"], ["shuffle"]),
        (GAME, "card Filé: while this is in my plate, my Wings ‸", ["get", "lose"], []),
        (GAME, "phrase (p) naps now: shuffle deck\nphase P\n  my left ‸", ["naps now"], []),
        (GAME, "phrase (p) naps now: shuffle deck\nphase P\n  shuffle my ‸", [], ["naps now"]),
        (GAME, "zone z: ‸", ["face up", "may run out"], ["deck"]),
        (GAME, "zone ‸", [], ["deck"]),
        (GAME, "# sh‸", [], ["shuffle", "phase"]),
        (GAME, 'use "‸', ["lib/drawing", "beef"], ["feast", "feast.test"]),
        (GAME, "combos M\n  | name | needs |\n  | 🥩 | Wing + 2 P‸", ["Pão Doce"], ["deck"]),
        (VARIANT, "  | Wi‸", ["Wing"], ["Meat"]),
        (VARIANT, "change phase ‸", ["Snack"], ["Eat"]),
        (TESTS, '  P1: Eat "Pão D‸', ['"Pão Doce"'], ["deck"]),
        (TESTS, "  ‸", ["expect", "P2"], ["shuffle"]),
        (PART, "  shuffle ‸", ["deck"], []),
        (PART, "  draw a card from deck into my hand as prize\n  reveal ‸", ["prize"], []),
    ],
)
def test_completion(editor, name, typed, wanted, unwanted):
    text = editor.text(name) + typed
    editor.type(name, text.replace("‸", ""))
    items = editor.ask("completion", types.CompletionParams(**editor.at(name, text)))
    offered = {item.text_edit.new_text for item in items}
    assert set(wanted) <= offered
    assert not set(unwanted) & offered


def test_a_completion_replaces_what_was_typed_of_it(editor):
    editor.type(GAME, editor.text(GAME).replace("{my meal}", "{my me}"))
    items = editor.ask("completion", types.CompletionParams(**editor.at(GAME, "{my me‸}")))
    (edit,) = (item.text_edit for item in items if item.label == "meal")
    assert '"🥩é {dish} makes {my meal}"' in editor.edited(GAME, [edit])


@pytest.mark.parametrize(
    ("name", "marked", "shown"),
    [
        (GAME, "🧀     | Pão D‸oce", "6 cards in Food · symbol: 🧀 · value: 1 · course: Side"),
        (GAME, "play Me‸at", "12 cards: Filé, Wing"),
        (GAME, "é {d‸ish}", "a card"),
        (TESTS, "P1's h‸and", "# Everyone's own cards.\neach player has zone hand"),
    ],
)
def test_hover(editor, name, marked, shown):
    hover = editor.ask("hover", types.HoverParams(**editor.at(name, marked)))
    assert shown in hover.contents.value


@pytest.mark.parametrize(
    ("name", "marked", "file", "line", "covered"),
    [
        (GAME, "    Ref‸ill", PART, 4, "Refill"),
        (GAME, "makes {my ‸meal}", GAME, 18, "meal"),
        (GAME, 'say "{dish‸}"', GAME, 30, "dish"),
        (GAME, 'use "li‸b', PART, 1, ""),
        (PART, "the de‸ck", GAME, 15, "deck"),
        (TESTS, "P1: E‸at", GAME, 23, "Eat"),
        (VARIANT, "Pã‸o", GAME, 8, "Pão Doce"),
    ],
)
def test_go_to_definition(editor, name, marked, file, line, covered):
    (found,) = editor.ask("definition", types.DefinitionParams(**editor.at(name, marked)))
    assert (editor.name(found.uri), found.range.start.line + 1) == (file, line)
    assert editor.covered(file, found.range) == covered


def test_references(editor):
    params = types.ReferenceParams(types.ReferenceContext(False), **editor.at(PART, "phase R‸e"))
    found = editor.ask("references", params)
    assert [(editor.name(one.uri), one.range.start.line + 1) for one in found] == [
        (GAME, 21),
        (GAME, 36),
    ]


def test_outline(editor):
    editor.type(GAME, editor.text(GAME) + "zone zone zone\n")
    found = editor.ask("document_symbol", types.DocumentSymbolParams(editor.file(GAME)))
    by_name = {symbol.name: symbol for symbol in found}
    assert [row.name for row in by_name["Food"].children] == ["Filé", "Pão Doce", "Wing"]
    assert editor.covered(GAME, by_name["Wing"].range) == "action Wing\n  Refill"


@pytest.mark.parametrize("tail", ["", "\r\n\r\n"])
def test_formatting(editor, tail):
    tidy = editor.text(GAME).replace("\n", "\r\n")
    editor.type(GAME, tidy.replace("🥩     |", "🥩|").replace("\n  ", "\n   ") + tail)
    params = types.DocumentFormattingParams(editor.file(GAME), types.FormattingOptions(8, False))
    assert editor.edited(GAME, editor.ask("formatting", params)) == tidy


def test_colours(editor):
    editor.type(GAME, 'play\n  say "🥩" to me')
    found = editor.ask("semantic_tokens_full", types.SemanticTokensParams(editor.file(GAME)))
    places = [tuple(found.data[index : index + 3]) for index in range(0, len(found.data), 5)]
    assert places == [(0, 0, 4), (1, 2, 3), (0, 4, 4), (0, 5, 2), (0, 3, 2)]
