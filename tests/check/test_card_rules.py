"""Card blocks, standing effects and `whenever`. examples/duel.test.rules plays them in a game."""

import textwrap

import pytest
from tiny_games import cards_in, from_text, labels, play

import rulesrun
from rulesrun.syntax.diagnostics import RulesError

TABLE = """
players 2
cards Army, played from my hand to the pile
  | name    | count | type     | cost | attack | flying | text                  |
  | Imp     | 4     | Creature | 1    | 1      |        | Hits for {attack} {T} |
  | Captain | 4     | Creature | 3    | 2      | yes    |                       |
  | Bolt    | 4     | Spell    | 2    | 3      |        | Deal {attack}.        |
zone pile: face up
each player has zone hand: seen by owner, starts with 1 Bolt and 1 Captain
each player has zone field: face up, starts with 1 Imp and 1 Captain
each player has counter mana = 5
each card has counter wounds = 0
counter pot = 0
winner: highest mana
action Wait: do nothing
every Creature: played from my hand to my field
"""
PLAY = "play\n  take turns, until turn-number is 4\n    take 1 action: Wait or play Army\n"


def text_of(rules):
    rules = textwrap.dedent(rules)
    return TABLE + rules + ("" if "\nplay\n" in rules else PLAY)


def start(rules):
    return from_text(text_of(rules)).new_state(1)


def shown(state, name, zone="field", owner=0, viewer=0):
    zones = state.view(viewer).to_dict()["zones"]
    (pile,) = (z for z in zones if (z["name"], z["owner"]) == (zone, owner))
    return next(card for card in pile["cards"] if card and card["name"] == name)


def counter(state, name, owner=None):
    counters = state.view(0).to_dict()["counters"]
    return next(c["value"] for c in counters if (c["name"], c["owner"]) == (name, owner))


def mistake_in(rules):
    with pytest.raises(RulesError) as raised:
        play(start(rules), "Wait")
    (found,) = raised.value.diagnostics
    return found


AURA = "card Captain: while this is in my field, "


@pytest.mark.parametrize(
    ("rule", "imp", "captain", "rivals_imp"),
    [
        (AURA + "my other Creatures get +1 attack", {"attack": 2}, None, {"attack": 2}),
        (AURA + "my Creatures get +1 attack", {"attack": 2}, {"attack": 3}, {"attack": 2}),
        (AURA + "other Creatures get -1 attack", {"attack": -1}, {"attack": 1}, {"attack": -1}),
        (AURA + "my Imps get flying", {"flying": True}, None, {"flying": True}),
        (AURA + "this loses flying", None, {"flying": False}, None),
        (
            AURA + "this gets +2 attack for each other Creature in my field",
            None,
            {"attack": 4},
            None,
        ),
        (AURA + "my Creatures where attack is 1 get +5 attack", {"attack": 6}, None, {"attack": 6}),
        ("while the pot is 0, Imps in P1's field get +1 attack", {"attack": 2}, None, None),
        ("while the pot is 1, Imps in P1's field get +1 attack", None, None, None),
        (
            "while the pot is 0\n  Creatures lose flying\n  Creatures get flying",
            *(None, {"flying": False}, None),
        ),
        ("while the pot is 0, Creatures cost 2 less", {"cost": 0}, {"cost": 1}, {"cost": 0}),
    ],
)
def test_a_view_gives_a_cards_present_values(rule, imp, captain, rivals_imp):
    state = start(rule + "\n")
    assert shown(state, "Imp").get("present") == imp
    assert shown(state, "Captain").get("present") == captain
    assert shown(state, "Imp", owner=1).get("present") == rivals_imp


def test_each_copy_adds_its_own_effect_and_only_for_its_owner():
    state = play(start(AURA + "my other Creatures get +1 attack\n"), "Captain")
    assert shown(state, "Imp")["present"] == {"attack": 3}
    assert shown(state, "Imp")["text"] == "Hits for 3 {T}"
    assert shown(state, "Imp", owner=1)["present"] == {"attack": 2}


def test_a_change_that_rests_on_an_unseen_card_is_shown_only_to_those_who_see_it():
    state = start("""
        card Bolt: while this is in my hand, Imps in my field get +1 attack
        zone deck: hidden
        when the game starts
          move everyone's hand to the deck
          shuffle the deck
          move a Bolt from the deck to P1's hand
    """)
    assert shown(state, "Imp")["present"] == {"attack": 2}
    assert "present" not in shown(state, "Imp", viewer=1)


def test_a_prompt_gives_the_present_cost_and_text():
    state = start("""
        every Spell: costs this card's cost from my mana
        card Captain
          while this is in my field
            my Spells cost 1 less
            Spells in my hand get +1 attack
        card Bolt
          choose a target from my field
          add this card's attack to the pot
    """)
    moves = state.view(0).to_dict()["decision"]["moves"]
    assert {(m["cost"], m["detail"]) for m in moves if m["action"] == "Bolt"} == {
        ("1 mana", "Deal 4.")
    }
    assert counter(play(state, "Bolt Imp"), "mana", 0) == 4


def test_a_cards_text_shows_its_columns():
    faces = from_text(text_of("")).rules.faces
    assert [face.attributes.get("text") for face in faces] == ["Hits for 1 {T}", None, "Deal 3."]


def test_the_lines_of_a_kind_come_before_the_cards_own():
    rules = "card Bolt: set the pot to the pot * 10\nevery Spell: add 2 to the pot\n"
    assert counter(play(start(rules), "Bolt"), "pot") == 20


@pytest.mark.parametrize(
    "rules",
    [
        "card Bolt\n  add 1 to the pot\n  reaction to Wait: add 10 to the pot\n",
        "action Bolt: add 1 to the pot\nreaction Bolt\n  to Wait\n  add 10 to the pot\n",
    ],
)
def test_a_card_can_be_an_action_and_a_reaction(rules):
    assert (
        counter(play(start(rules), "Wait", "Bolt", "Decline", "Wait", "Decline", "Bolt"), "pot")
        == 11
    )


@pytest.mark.parametrize(
    ("rule", "pot"),
    [
        ("card Captain: when this enters my field: add this card's attack to the pot", 2),
        ("card Captain: when I play this: add this card's cost to the pot", 3),
        ("card Captain: when my turn ends if this is in my field: add 1 to the pot", 2),
        ("card Imp: when Captain happens if this is in my field: add my seat to the pot", 3),
        ("while the pot is 0: when my turn starts: add 7 to the pot", 7),
    ],
)
def test_a_cards_rule_runs_for_each_copy_that_it_is_about(rule, pot):
    assert counter(play(start(rule + "\n"), "Captain"), "pot") == pot


def test_whenever_waits_for_the_action_to_finish_and_takes_all_who_fit_at_once():
    state = start("""
        card Bolt
          for each one in everyone's field: add 2 to the one's wounds
          add the count of everyone's field to the pot
        card Captain: while this is in my field, my other Creatures get +5 attack
        whenever a Creature's wounds is at least its attack
          reset it
          move it to the pile
    """)
    play(state, "Bolt")
    assert counter(state, "pot") == 4
    assert cards_in(state, 0, "pile") == ["Imp", "Imp", "Captain", "Captain", "Bolt"]


def test_what_is_spared_is_not_offered_and_is_passed_over():
    state = start("""
        card Captain: while this is in my field, Spells don't affect me
        card Bolt
          choose a victim from the players
          subtract 1 from each player's mana
    """)
    assert labels(state) == ["Wait", "Captain", "Bolt on P1"]
    play(state, "Bolt on P1")
    assert [counter(state, "mana", seat) for seat in (0, 1)] == [4, 5]


def test_a_number_can_be_added_to_for_a_while():
    state = start("card Bolt: for each c in my field: add 2 to c's attack until my next turn\n")
    assert shown(play(state, "Bolt"), "Imp")["present"] == {"attack": 3}
    assert "present" not in shown(play(state, "Wait"), "Imp")


VARIANTS = [
    ("change card Bolt: add 5 to the pot", 5),
    ("change card Bolt\n  as before\n  add 5 to the pot", 8),
    ("change card Bolt, with attack 4", 4),
    ('change card Bolt\n  before the line "add": set the pot to 10', 13),
    (
        "change cards Army, rules in does\n  | name | does |\n"
        "  | Bolt | add 1 to the pot; add 1 to the pot |",
        2,
    ),
]


@pytest.mark.parametrize(("change", "pot"), VARIANTS)
def test_a_variant_changes_one_card(change, pot):
    texts = {
        "base.rules": text_of("card Bolt: add this card's attack to the pot\n"),
        "game.rules": f'extends "base"\n{change}\n',
    }
    assert (
        counter(play(rulesrun.load("game.rules", texts=texts).new_state(1), "Bolt"), "pot") == pot
    )


def test_one_line_adds_a_card_and_one_removes_it():
    base = text_of("card Ox in Army, with count 2, type Creature, attack 4: add 1 to the pot\n")
    ox = from_text(base).rules.faces[-1]
    assert (ox.name, ox.count, ox.attributes) == ("Ox", 2, {"type": "Creature", "attack": 4})
    texts = {"base.rules": base, "game.rules": 'extends "base"\nremove card Ox\n'}
    assert rulesrun.load("game.rules", texts=texts).rules.faces[-1].count == 0


LISTED = """\
players 2
cards Army from "army.csv", rules in effect, played from my hand to the pile
zone pile: face up
each player has zone hand: seen by owner, starts with Army
counter pot = 0
winners: everyone
phrase earn (sum): add the sum to the pot
play
  take turns, until turn-number is 2: play Army
"""


def listed(cell):
    sheet = f'name,effect\nIdle,do nothing\n"Big Bolt","{cell}"\n'
    return rulesrun.load("game.rules", texts={"game.rules": LISTED, "army.csv": sheet})


@pytest.mark.parametrize(
    "cell",
    [
        "earn 1; earn 2",
        "earn 1\nearn 2\n",
        'if this is ""Big Bolt"": earn 3',
        "if the pot is 0:\n earn 1\n earn 2",
        "when this enters the pile: earn 2; earn 1",
    ],
)
def test_a_cards_lines_can_be_kept_in_its_list(cell):
    game = listed(cell)
    assert "effect" not in game.rules.faces[1].attributes
    assert counter(play(game.new_state(1), "Big Bolt"), "pot") == 3


@pytest.mark.parametrize("cell", ["earn 1; add 2 to the pott", "earn 1; add 2 the pot", "#REF!"])
def test_a_mistake_in_a_cell_names_its_row(cell):
    with pytest.raises(RulesError) as raised:
        listed(cell)
    (found,) = raised.value.diagnostics
    assert (found.span.source.path, found.span.line) == ("army.csv", 3)


def test_a_line_break_in_a_workbooks_cell_ends_a_line(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    for row in (["name", "effect"], ["Idle", "do nothing"], ["Bolt", "earn 1\nearn 2"]):
        book.active.append(row)
    book.save(tmp_path / "army.xlsx")
    (tmp_path / "game.rules").write_text(LISTED.replace(".csv", ".xlsx"))
    assert counter(play(rulesrun.load(tmp_path / "game.rules").new_state(1), "Bolt"), "pot") == 3


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("card Bolts: do nothing", ["no card called `Bolts`", "`Bolt`"]),
        ("card Spell: do nothing", ["every Spell"]),
        ("card Imp: my Creatures get +1 attack", ["where the card must be", "while this is in"]),
        ("card Imp: when my turn ends: do nothing", ["where the card must be"]),
        (AURA + "my Creatures get +1 atack", ["`atack`", "`attack`"]),
        (AURA + "my Creatures get attack", ["Say how much"]),
        (AURA + "my Creatures get +1 flying", ["get flying"]),
        (AURA + "I get +1 mana", ["is a counter"]),
        (AURA + "I get +1 attack", ["about players", "belongs to cards"]),
        (AURA + "my Creatures gain +1 attack", ["get +1 attack"]),
        (AURA + "Waitt doesn't affect me", ["`Wait`"]),
        ("card Imp\n  while this is in my field\n    add 1 to the pot", ["this is a step"]),
        ("card Imp, with cost 4", ["already has its `cost`"]),
        ("card Bolt: set this card's attack to 2", ["`add` and `subtract`"]),
        ("card Bolt: reset the pot", ["set the pot to 0"]),
        (
            AURA + "my Creatures where cost is 1 get +1 attack\n"
            "card Imp: while this is in my field, my Creatures where attack is 1 get +1 cost",
            ["feed each other without end", "`Captain`", "`Imp`"],
        ),
        ("whenever a Captain's wounds is 0: add 1 to the pot", ["without end", "`Captain`"]),
        (
            "card Imp: whenever this card's wounds is the pot: add 1 to each player's mana",
            ["without end", "`Imp`"],
        ),
        (
            "card Imp: when this enters my field: move this to my hand\n"
            "card Captain: when a card enters my hand if this is in my field: move it to my field\n"
            "when I Wait: move Imp in my field to my hand",
            ["set each other off without end", "Captain: when", "Imp: when"],
        ),
    ],
)
def test_a_mistake_is_told_in_the_designers_words(rules, said):
    found = mistake_in(rules + "\n")
    for words in said:
        assert words in f"{found.message} {found.hint}"


def test_a_card_that_is_shown_keeps_an_action_off_its_holder():
    state = start("""
        card Captain
          reaction to Spells if its player is not me
            once for each player
            move this to my hand
            it doesn't affect me
        card Bolt: subtract 1 from each player's mana
    """)
    play(state, "Bolt", "Captain")
    assert [counter(state, "mana", seat) for seat in (0, 1)] == [4, 5]
    assert "Captain" in cards_in(state, 1, "hand", 1)
    play(state, "Bolt", "Decline")
    assert [counter(state, "mana", seat) for seat in (0, 1)] == [3, 4]


@pytest.mark.parametrize(
    ("effects", "limit"),
    [
        (["limit becomes 2"], 2),
        (["each player's limit becomes 2", "P1's limit becomes 3"], 3),
        (["I get +1 limit", "P1's limit becomes 3"], 4),
        (["P2's limit becomes 3"], 99),
        (["P1 gets +1 limit for each 3 cards in everyone's field"], 100),
    ],
)
def test_a_definition_becomes_another_value(effects, limit):
    lines = "".join(f"  {effect}\n" for effect in effects)
    rules = f"define limit = 99\nwhen I Wait: set the pot to my limit\nwhile the pot is 0\n{lines}"
    assert counter(play(start(rules), "Wait"), "pot") == limit


def test_a_card_with_only_a_standing_effect_can_be_played():
    state = start("""
        card Bolt: while this is in the pile, Imps get +1 attack
        play
          take turns, until turn-number is 4: Wait or play Spells
    """)
    assert shown(play(state, "Bolt"), "Imp")["present"] == {"attack": 2}


def test_whenever_is_looked_at_as_a_turn_starts():
    rule = "whenever P2 is the current player and P1's mana is 5: set P1's mana to 0"
    state = start(f"{rule}\nwhen my turn starts: set the pot to P1's mana\n")
    assert counter(play(state, "Wait"), "pot") == 0
