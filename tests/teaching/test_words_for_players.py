import textwrap

import pytest
from tiny_games import TABLE, play, play_out, tiny

import rulesrun
from rulesrun.lab.changes import rule_changes

DEAL = """
play
  shuffle the deck
  deal 2 cards from the deck to each player's hand
  take turns, until the deck is empty
    Dig or Pay
action Dig: draw a card from the deck into my hand
"""
PAY = "action Pay\n  choose a sum from 1 to 2\n  add the sum to the pot\n"


def asked(state):
    return state.view(state.current_player).to_dict()["decision"]


def variant(lines, base):
    texts = {
        "base.rules": f"players 2\nwinner: highest coins\n{TABLE}{textwrap.dedent(base)}",
        "game.rules": f'extends "base"\n{textwrap.dedent(lines)}',
    }
    return rulesrun.load("game.rules", texts=texts), rulesrun.check_file("game.rules", texts=texts)


def test_a_guide_has_the_designers_words():
    guide = tiny(f"""{DEAL}{PAY}
option rounds = 3
summary: "Dig."
  + "Then dig more."
goal: "Last {{rounds}} rounds."
how to play
  "First this,"
    + "at length."
  "Then that."
note on the pot: "Nobody gets it."
note on action Dig: "Hard work."
note on Crown: "There is only one."
""").guide
    assert (guide.summary, guide.goal) == ("Dig. Then dig more.", "Last 3 rounds.")
    assert [step.text for step in guide.how_to_play] == ["First this, at length.", "Then that."]
    assert guide.note("counter", "pot") == "Nobody gets it."
    assert guide.note("action", "Dig") == "Hard work."
    assert guide.note("card", "Crown") == "There is only one."


def test_without_them_it_retells_the_rules():
    guide = tiny(DEAL + PAY + "score: total value of my hand").guide
    assert guide.goal == "Win with the highest coins. Your score is the total value of your hand."
    assert [step.text for step in guide.how_to_play] == [
        "Deal 2 cards from the deck to each player's hand.",
        "Take turns until the deck is empty. On your turn, choose Dig or Pay.",
    ]
    assert guide.note("zone", "hand") == (
        "Only its owner sees these cards. The score depends on what is here."
    )


def test_combos_are_told_in_words():
    (poker,) = rulesrun.load("five-card-draw").guide.combos
    needs = {combo.name: combo.needs for combo in poker.combos}
    assert needs["Wheel"] == "5 cards in a run from Ace to Five"
    assert needs["One Pair"] == "2 cards of one rank and 3 other cards"
    (menu,) = rulesrun.load("beef").guide.combos
    assert "one Bone can serve any number of combos" in menu.how_they_count


def test_a_prompt_can_use_the_names_in_reach():
    game = tiny("""
        play
          let prize = 7
          each player in turn
            prompt "{me}, bid for {prize}"
            choose a bid from 1 to 3
            prompt "Pay {bid}?"
            may add the bid to the pot
    """)
    state, prompts = game.new_state(1), []
    for label in ("2", "Decline", "3"):
        prompts.append(asked(state)["prompt"])
        play(state, label)
    assert prompts == ["P1, bid for 7", "Pay 2?", "P2, bid for 7"]


def test_a_button_can_name_the_first_choice_and_the_label_stays():
    pay = PAY.replace("  add", '  offered as "Make it {pot + sum + 10}"\n  add')
    moves = asked(tiny(DEAL + pay).new_state(1))["moves"]
    assert [(move["label"], move["caption"]) for move in moves] == [
        ("Dig", None),
        ("Pay 1", "Make it 11"),
        ("Pay 2", "Make it 12"),
    ]


def test_a_value_is_shown_only_to_those_who_can_see_its_cards():
    deal = DEAL.replace("    Dig or", '    prompt "{total value of my left\'s hand}"\n    Dig or')
    shows = "show wealth = total value of my hand\nshow prize = pot * 2 if pot is more than 0"
    state = tiny(deal + PAY + shows).new_state(1, shuffles=[["Gem", "Coin", "Crown", "Coin"]])

    def on_show(viewer):
        return [tuple(value.values()) for value in state.view(viewer).to_dict()["on_show"]]

    assert asked(state)["prompt"] == "?"
    assert (on_show(0), on_show(1)) == ([("wealth", 0, "12")], [("wealth", 1, "2")])
    play(state, "Pay 2")
    assert on_show(None) == [("prize", None, "4")]


def test_words_change_neither_play_nor_what_compare_reports():
    plain = tiny(DEAL + PAY)
    taught = tiny(
        DEAL.replace("    Dig or", '    prompt "Well, {me}?"\n    Dig or')
        + PAY.replace("  add", '  offered as "Pay up"\n  add')
        + 'summary: "Dig."\nnote on pot: "Lost."\nshow wealth = total value of my hand'
    )
    assert rule_changes(plain, taught) == []
    one, other = (play_out(game.new_state(3, record=True)) for game in (plain, taught))
    assert one.events(0) == other.events(0)
    assert plain.build.module.sources == taught.build.module.sources


def test_a_variant_replaces_extends_and_outlives_the_words():
    base = f"""{DEAL}{PAY}
counter spare = 0
summary: "Old."
goal: "Most coins."
how to play
  "Dig."
note on spare: "Spare."
note on pot: "Lost."
"""
    lines = """
        summary: "New."
        change how to play
          as before
          "Rest."
        remove counter spare
        remove note on pot
        change winner: lowest coins
    """
    game, problems = variant(lines, base)
    guide = game.guide
    assert (guide.summary, guide.goal) == ("New.", "Win with the lowest coins.")
    assert [step.text for step in guide.how_to_play] == ["Dig.", "Rest."]
    assert not [note for note in guide.notes if note.kind == "counter"]
    assert not [problem for problem in problems if "spare" in problem.message]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('note on pots: "x"', "Did you mean `pot`?"),
        ('phase Pot: do nothing\nnote on pot: "x"', "could be the counter or the phase"),
        ("how to play\n  Dig for gold", "go in quotes"),
        ('phase Idle\n  prompt "Why?"\n  add 1 to the pot', "asks nothing"),
        ('phase Idle\n  add 1 to the pot\n  prompt "Why?"', "asks nothing"),
        ('summary: "{my coins}"', "no player is acting here"),
        ("show pot", "is a counter"),
        (
            'action Two\n  choose a a from 1 to 2\n  choose a b from 1 to 2\n  offered as "{b}"',
            "not yet chosen",
        ),
    ],
)
def test_mistakes_are_explained(lines, words):
    with pytest.raises(rulesrun.RulesError) as caught:
        tiny(DEAL + PAY + lines)
    assert words in str(caught.value.diagnostics[0])
