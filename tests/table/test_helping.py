"""Going back within a move, and the help that a player gets with their cards."""

import pytest

import rulesrun
from rulesrun.api.advice import Adviser
from rulesrun.ir import appearance

STEPS = """\
game "Steps"
players 2
cards Things
  | name  | count |
  | Apple | 4     |
  | Pear  | 4     |
zone deck: hidden, starts with Things
zone pile: face up
each player has zone hand, basket: seen by owner
play
  shuffle the deck
  deal 3 cards from the deck to each player's hand
  each player at once
    choose a number from 1 to 2
    {between}
    choose a card from my hand into my basket
  as first of the players: Swap or Show
action Swap
  choose at least 1 cards from my hand into the pile
action Show
  choose a card from my hand into the pile
  then
  choose a size from 1 to 2
score: 0
winner: highest score
"""


@pytest.fixture
def variant(tmp_path):
    def variant(text):
        (tmp_path / "own.rules").write_text(text)
        return tmp_path / "own.rules"

    return variant


def first_move(client):
    assert client.play(client.last("view")["decision"]["moves"][0]["label"]) is None


def back(client, steps=1):
    return client.ask("back", ticket=client.last("view")["decision"]["ticket"], steps=steps)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    ("between", "is_final"),
    [("do nothing", False), ("let luck = a random player", True), ("reveal the deck to me", True)],
)
def test_a_step_is_final_only_if_it_revealed_something(sit, variant, seat, between, is_final):
    session, _, *seats = sit(variant(STEPS.format(between=between)))
    told = len(seats[1 - seat].received)
    first_move(seats[seat])
    assert bool(back(seats[seat])) == is_final
    assert len(session.moves) == is_final
    assert len(seats[1 - seat].received) == told


def test_an_action_can_be_left_until_others_have_seen_it(sit, variant):
    session, _, first, second = sit(variant(STEPS.format(between="do nothing")))
    for client in (second, second, first, first):
        first_move(client)
    assert back(first)
    first.play("Swap")
    first_move(first)
    assert back(first, 3) and back(first, 0)
    assert back(first, 2) is None and len(session.moves) == 4
    assert first.play(first.last("view")["decision"]["moves"][-1]["label"]) is None
    assert "Show" in session.moves[-1][1] and back(first)


def test_the_hint_follows_the_cards_chosen(sit, variant):
    _, _, first, *_ = sit(
        variant(
            'extends "beef"\nchange play\n  as first of the players\n'
            "    move 3 Sirloin from the deck to my hand\n"
            "    move 2 Rib from the deck to my hand\n"
            "    choose 4 cards from my hand into my shown\n"
        )
    )
    assert first.last("view")["hints"] == [
        {"zone": "hand", "text": "Best 4: Sirloin 7 + Rib 1 = 8"}
    ]
    for _ in range(3):
        first.play("Sirloin")
    assert first.last("view")["hints"][-1] == {"label": "Chosen so far", "text": "Sirloin 7"}


@pytest.mark.parametrize(
    ("name", "cards", "hint"),
    [
        ("beef", "Chateaubriand Fillet Fillet Fillet Bone Sirloin Sirloin", "Chateaubriand 11"),
        ("beef-lamb", "Lamb Bone Fillet Fillet Fillet Sirloin Rib", "Fillet 8 + Rib Chop 2 = 10"),
    ],
)
def test_the_hint_uses_only_as_many_cards_as_will_count(name, cards, hint):
    game = rulesrun.load(name)
    assert Adviser(game).best_in_words(game.new_state(1), 0, cards.split()) == f"Best 5: {hint}"


def test_cards_that_add_up_over_several_choices_all_count(variant):
    game = rulesrun.load(
        variant(
            'extends "beef"\nchange phase Build\n  each player in turn\n    repeat 2 times\n'
            "      choose 2 cards from my picks into my shown\n"
            "change play\n  Deal\n  Draft\n  Build\n  Showdown\n"
        )
    )
    assert Adviser(game).best_in_words(game.new_state(1), 0, ["Sirloin"] * 3) == "Sirloin 7"


@pytest.mark.parametrize(
    ("name", "cards"),
    [
        ("gin-rummy", ["Ace of Clubs", "King of Clubs", "Two of Hearts"]),
        ("hearts", ["King of Clubs", "Ace of Clubs", "Two of Hearts"]),
        ("five-card-draw", ["Two of Hearts", "King of Clubs", "Ace of Clubs"]),
        ("go-fish", ["Two of Clubs", "Two of Hearts", "King of Clubs"]),
    ],
)
def test_hands_sort_by_the_games_own_ranks(name, cards):
    assert [
        card for card in appearance.hand_order(rulesrun.load(name).rules) if card in cards
    ] == cards


def test_the_bowers_sort_above_the_other_trumps_unless_trump_is_secret(variant):
    ranks = ["Nine", "Ten", "Queen", "King", "Ace"]
    spades = [*(f"{rank} of Spades" for rank in ranks), "Jack of Clubs", "Jack of Spades"]
    for more, trumps in [("", spades), ("change counter trump = nothing, not shown\n", [])]:
        text = f'extends "euchre"\n{more}change phase Bidding\n  set trump to Spades\n'
        game = rulesrun.load(variant(text))
        assert Adviser(game).trumps(game.new_state(1)) == trumps
