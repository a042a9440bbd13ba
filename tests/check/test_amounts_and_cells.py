"""`any amount`, `as many`, and cells that hold a recipe or a list."""

import pytest
from tiny_games import from_text, labels, play, tiny

import rulesrun
from rulesrun.terminal.answers import NotUnderstood, read_moves

BID = "choose any bid from 3 to 20000\n{0}add the bid to my coins\n"
ASKED = {
    "in a step": "play\n  each player in turn\n    " + BID.format("    "),
    "at once": "play\n  each player at once\n    add the pot to the pot\n    " + BID.format("    "),
    "in an action": "play\n  each player in turn: Bid\naction Bid\n  " + BID.format("  "),
}


@pytest.mark.parametrize("how", ASKED)
def test_any_amount_can_be_named_though_few_are_listed(how):
    state, verb = tiny(ASKED[how] + "score: my coins").new_state(0), "Bid " * ("action" in how)
    offered = labels(state)
    assert len(offered) < 16
    assert (offered[0], offered[-1]) == (f"{verb}3", f"{verb}20000")
    assert state.view(0).to_dict()["decision"]["moves"][0]["range"] == [3, 20000]
    for amount in (2, 20001, 10**30):
        with pytest.raises(rulesrun.IllegalMove):
            state.move_named(f"{verb}{amount}")
    state.move_named(f"{verb}138")
    assert labels(state) == offered
    play(state, f"{verb}137")
    assert labels(state) == offered
    assert play(state, f"{verb}19999").scores == [137, 19999]


@pytest.mark.parametrize(("typed", "made"), [("bid 137", 137), ("b 12,345", 12345)])
def test_an_amount_is_typed_at_the_terminal(typed, made):
    state = tiny(ASKED["in an action"]).new_state(0, record=True)
    assert list(map(str, read_moves(typed, state))) == [f"Bid {made}"]
    for unclear in ("bid 2", "5"):
        with pytest.raises(NotUnderstood, match="any amount from 3 to 20000"):
            read_moves(unclear, state)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (
            "play\n  as P1: Bid\naction Bid\n  choose any bid from 1 to 99\n  only if bid is 7",
            "limits",
        ),
        ("play\n  as P1: choose a bid from 1 to 20000", "any amount"),
        ("play\n  as P1: draw as many cards from the deck into my hand", "As many as what"),
    ],
)
def test_a_mistake_about_amounts(rules, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        tiny(rules).new_state(0)


def with_cell(cell, trait, score):
    return from_text(f"""
        players 1
        cards Things, {trait} in price
          | name  | count | price  |
          | Wood  | 2     |        |
          | Stone | 1     |        |
          | Hut   | 1     | {cell} |
        zone pile: face up, starts with Things
        define hut = the top of Huts in the pile
        play
          do nothing
        score: {score}
        winners: everyone
    """)


HAS = "1 if the pile has the hut's price"


@pytest.mark.parametrize(
    ("cell", "trait", "score", "expected"),
    [
        ("2 Wood + Stone", "recipes", HAS, 1),
        ("Wood, Wood, Stone", "recipes", HAS, 1),
        ("2 Stone", "recipes", HAS, 0),
        ("free", "recipes", HAS, 1),
        ("2 cards of different name", "recipes", "count of the hut's price in the pile", 3),
        ("Wood", "recipes", "count of Wood in the pile", 2),
        ("2, 10, 30", "lists", "position 2 of the hut's price", 10),
        ("2, 10, 30", "lists", "position 4 of the hut's price", 0),
        ("2; -1; 2", "lists", "total of the hut's price", 3),
        ("Wood, Wood, Stone", "lists", "count of Wood in the hut's price", 2),
        ("Wood, Stone", "lists", "count of (the pile where name is in the hut's price)", 3),
    ],
)
def test_a_cell_holds_several_things(cell, trait, score, expected):
    assert with_cell(cell, trait, score).new_state(0).scores == [expected]


@pytest.mark.parametrize(
    ("cell", "trait", "message"),
    [("2 Wod", "recipes", "`Wood`"), ("1, lots", "lists", "`lots`"), ("1,000", "lists", "large")],
)
def test_a_mistake_in_a_cell_points_at_it(cell, trait, message):
    with pytest.raises(rulesrun.RulesError, match=message) as raised:
        with_cell(cell, trait, "0")
    assert raised.value.diagnostics[0].span.line == 7
