"""A card or a player as one value, and the ways to name another player."""

import pytest
from tiny_games import cards_in, labels, play, tiny

import rulesrun

LAID = "move a Gem from the deck to the pile"


def turn(*steps, rest="", players=2):
    lines = "".join(f"    {step}\n" for step in steps)
    return tiny(f"play\n  {LAID}\n  as P1\n{lines}{rest}", players).new_state(0, record=True)


def heard(state, viewer=None):
    return [event["text"] for event in state.events(viewer)]


@pytest.mark.parametrize(
    ("source", "offered"),
    [
        ("the pile or the other players", ["Gem", "P2", "P3"]),
        ("another player or the pile", ["Gem", "P2", "P3"]),
        ("(the pile + me)", ["Gem", "P1"]),
        ("the pile or the players whose seat is 3", ["Gem", "P3"]),
        ("(the pile + players) where it is a player", ["P1", "P2", "P3"]),
        ("(the pile + players) except me", ["Gem", "P2", "P3"]),
        ("(the pile + players) where Gem or it is me", ["Gem", "P1"]),
        ("the pile or the top of the deck or me", ["Coin in deck", "Gem in pile", "P1"]),
    ],
)
def test_what_is_offered(source, offered):
    assert labels(turn(f"choose a target from {source}", players=3)) == offered


@pytest.mark.parametrize(
    ("test", "fits"),
    [
        ("is a player", "P2"),
        ("is not a card", "P2"),
        ("is a card", "Gem"),
        ("is Gem", "Gem"),
        ("is not Gem", "P2"),
        ("is the other player", "P2"),
        ("is another player", "P2"),
        ("is the top of the pile", "Gem"),
        ("is in the pile", "Gem"),
        ("is in the players", "P2"),
        ("is shiny", "Gem"),
        ("is awake", "P2"),
    ],
)
def test_asking_about_a_target_of_the_wrong_sort_is_no_fault(test, fits):
    rest = "each card has counter shiny = yes\neach player has counter awake = yes"
    steps = "choose a target from the pile or P2", f"if the target {test}: add 1 to my coins"
    state = turn(*steps, rest=rest)
    winners = {label: play(state.clone(), label).winners for label in labels(state)}
    assert [label for label, won in winners.items() if won == [0]] == [fits]


@pytest.mark.parametrize(
    ("step", "label", "message"),
    [
        ("add 1 to the target's coins", "Gem", "needs a player, but got a card"),
        ("eliminate the target", "Gem", "needs a player, but got a card"),
        ("add the target's value to pot", "P2", "needs a card, but got the player P2"),
        ("move the target to my hand", "P2", "needs a card, but got the player P2"),
    ],
)
def test_using_a_target_as_the_wrong_sort_stops_at_that_line(step, label, message):
    state = turn("choose a target from the pile or P2", step)
    play(state.clone(), *(other for other in labels(state) if other != label))
    with pytest.raises(rulesrun.RulesError, match=message) as caught:
        play(state, label)
    assert caught.value.diagnostics[0].span.line == 5


def test_a_value_that_is_only_handed_on_may_be_either_whichever_comes_first():
    rest = (
        "phase Aim with thing: Strike with the thing\n"
        "event Strike with victim: do nothing\n"
        'when Strike happens if its victim is a player: say "Ouch, {its victim}"\n'
    )
    steps = "Aim with the top of the pile", "choose a target from the pile or P2", "Aim with target"
    told = heard(play(turn(*steps, rest=rest), "P2"))
    assert told[-4:] == ["P1: Strike Gem.", "P1 chooses P2.", "P1: Strike P2.", "Ouch, P2"]


def test_a_player_in_a_card_s_place_is_still_a_mistake_in_a_game_without_targets():
    with pytest.raises(rulesrun.RulesError, match="`me` is a player, but `Burn` needs a card"):
        turn("Burn with top of pile", "Burn with me", rest="phase Burn with c: move c to the box")


def test_a_target_in_a_hand_is_named_only_to_its_owner():
    steps = "reveal the top of the deck", "draw 2 cards from the deck into my hand"
    state = play(turn(*steps, "choose a target from my hand or P2", "shuffle the deck"), "Coin")
    assert "P1 chooses Coin." in heard(state, 0)
    assert "P1 chooses a card." in heard(state, 1)


def test_a_game_s_own_meaning_of_player_stays():
    steps = "choose a player from the players", "Check with P2, the player"
    rest = "phase Check with p, player: if p is a player: add 1 to my coins"
    assert play(turn(*steps, rest=rest), "P1").winners == [0, 1]


@pytest.mark.parametrize(
    ("who", "players", "seat"),
    [
        ("the other player", 2, 1),
        ("the player opposite", 4, 2),
        ("the player opposite", 6, 3),
        ("(the player whose seat is 3)", 4, 2),
    ],
)
def test_naming_one_player(who, players, seat):
    assert turn(f"add 1 to {who}'s coins", players=players).winners == [seat]


def test_choosing_another_player():
    state = turn("choose another player", "move the pile to the player's hand", players=3)
    assert labels(state) == ["P2", "P3"]
    assert cards_in(play(state, "P3"), 2, "hand", 2) == ["Gem"]
    line = "choose another player whose seat is not 2 as the friend"
    assert turn(line, "add 1 to the friend's coins", players=3).winners == [2]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("eliminate the other player", "needs a game for two, but this can be played by 3"),
        ("eliminate the player opposite", "When 3 play, nobody sits opposite"),
        ("eliminate another player", "`another player` doesn't say who"),
        ("eliminate the player whose coins is 0", "needs one player, but P1 and P2 fit"),
        ("choose a target from the pile where Gem or the other players", "part of the `where`"),
    ],
)
def test_a_player_who_could_be_several_is_refused(step, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        turn(step, players=3)


def test_an_outer_selection_can_name_its_item():
    line = (
        "choose a card from each c in the deck where the pile has a card where value is c's value"
    )
    assert labels(turn(line)) == ["Gem"]
    assert labels(turn("choose a card from each Gem in the deck with lowest Gem's value")) == [
        "Gem"
    ]
    with pytest.raises(rulesrun.RulesError, match="what `each card in` is for"):
        turn("if each card in the deck is a Gem: do nothing")


def test_dealing_a_whole_deck_gives_the_first_players_the_odd_cards():
    line = "deal all the deck to each player's hand, starting with P5"
    state = turn(line, players=5)
    assert [len(cards_in(state, seat, "hand", seat)) for seat in range(5)] == [3, 2, 2, 2, 3]
