import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

GAME, TESTS, PART, VARIANT = "feast.rules", "feast.test.rules", "lib/drawing.rules", "big.rules"


def renamed(editor, name, marked, new):
    edit = editor.ask("rename", types.RenameParams(new_name=new, **editor.at(name, marked)))
    changes = {editor.name(uri): edits for uri, edits in edit.changes.items()}
    return {file: editor.edited(file, edits) for file, edits in changes.items()}


def test_across_a_part_its_game_and_its_tests(editor):
    assert renamed(editor, TESTS, "P1's ha‸nd", "mão") == {
        name: editor.text(name).replace("hand", "mão") for name in (GAME, TESTS, PART)
    }


def test_a_card_in_tables_moves_and_variants(editor):
    texts = renamed(editor, GAME, "🧀     | P‸ão", "Bun")
    assert "  | 🧀     | Bun  | 6     |" in texts[GAME]
    assert "| 2 Wing + Bun |" in texts[GAME]
    assert texts[TESTS] == editor.text(TESTS).replace('"Pão Doce"', "Bun")
    assert "  | Bun  | 5     |" in texts[VARIANT]


def test_a_card_takes_its_action_and_its_plurals_along(editor):
    texts = renamed(editor, GAME, "action W‸ing", "Hot Dog")
    for line in ('action "Hot Dog"', "| Hot Dog  |", "2 Hot Dog + Pão", 'of "Hot Dogs" in'):
        assert line in texts[GAME]
    assert 'plate: 2 "Hot Dogs"' in texts[TESTS]


def test_a_card_takes_along_a_choice_of_it(editor):
    assert "choose a Steak from" in renamed(editor, GAME, "| Fi‸lé", "Steak")[GAME]


def test_a_local_name_leaves_its_namesake_alone(editor):
    text = renamed(editor, GAME, "é {di‸sh}", "next bite")[GAME]
    assert 'move the "next bite" to' in text
    assert r'say "🥩é {\"next bite\"} makes' in text
    assert "let dish =" in text


def test_a_column(editor):
    texts = renamed(editor, VARIANT, "val‸ue", "net worth")
    assert '| total "net worth" |' in texts[GAME]
    assert "| name     | net worth |" in texts[VARIANT]


def test_a_reserved_word_gets_quotes(editor):
    assert 'phase "each"' in renamed(editor, GAME, "phase Sn‸ack", "each")[GAME]


def test_what_a_test_hears_follows_the_name(editor):
    assert 'hears "Dinner"' in renamed(editor, GAME, "Lu‸nch", "Dinner")[TESTS]


@pytest.mark.parametrize(
    ("marked", "new", "reason"),
    [
        ("zone pl‸ate", "deck", "would break the rules"),
        ("| Si‸de", "Meat", "would change what feast.rules means"),
        ("zone pl‸ate", 'a"b', "can't be empty or hold"),
        ("co‸unt of", "size", "built in"),
        ("shu‸ffle", "mix", "no name here"),
    ],
)
def test_refusals(editor, marked, new, reason):
    with pytest.raises(JsonRpcException, match=reason):
        renamed(editor, GAME, marked, new)


def test_a_broken_variant_must_be_mended_first(editor):
    editor.type(VARIANT, editor.text(VARIANT) + "define x = my plate (\n")
    with pytest.raises(JsonRpcException, match=r"Mend this first.*big\.rules:6"):
        renamed(editor, GAME, "zone pl‸ate", "tray")


def test_a_bundled_game_is_never_edited(editor):
    editor.type("mine.rules", 'extends "beef"\nalways: count of deck is at least 0\n')
    with pytest.raises(JsonRpcException, match=r"bundled beef\.rules"):
        renamed(editor, "mine.rules", "de‸ck", "pile")


PHRASES = """players 2
each player has counter life = 9
phrase deal (amount) damage to (victim): subtract the amount from the victim's life
phrase heal (amount) damage: add the amount to my life
play
  deal 2 damage to P1
  as P2: heal 1 damage
winner: highest life
"""


def test_a_word_of_a_phrase_and_a_name_in_its_blank(editor):
    editor.type("duel.rules", PHRASES)
    hurt = PHRASES.replace("damage to", "wounds to")
    assert renamed(editor, "duel.rules", "2 dam‸age", "wounds") == {"duel.rules": hurt}
    text = renamed(editor, "duel.rules", "(vic‸tim)", "foe")["duel.rules"]
    assert text == PHRASES.replace("victim", "foe")


BLOCKS = """\
players 2
cards Troops
  | name   | type     | attack | cost |
  | Archer | Creature | 1      | 1    |
  | Banner | Spell    | 0      | 2    |
zone camp: hidden, starts with Troops
each player has zone hand, field: face up
every card: played from my hand to my field
card Banner
  while this is in my field, my Creatures get +1 attack
  when this leaves my field: move this to the camp
whenever a Creature's attack is more than 3: move it to the camp
play
  as P1: take 1 action: play Troops
winner: highest total attack of my field
"""


@pytest.mark.parametrize(
    ("marked", "new"),
    [("+1 ‸attack", "might"), ("card ‸Banner", "Flag"), ("is in my ‸field", "front")],
)
def test_names_in_a_cards_block_and_its_standing_effect(editor, marked, new):
    editor.type("war.rules", BLOCKS)
    text = renamed(editor, "war.rules", marked, new)["war.rules"]
    assert text.split() == BLOCKS.replace(marked.partition("‸")[2], new).split()
