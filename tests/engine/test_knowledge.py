"""What a player can follow, and what `resample` may therefore change."""

from tiny_games import cards_in, play, tiny

from rulesrun import EVERYTHING


def start(steps, top, players=2, more=""):
    lines = "".join(f"  {line}\n" for line in ["shuffle the deck", *steps])
    game = tiny(f"{more}\nplay\n{lines}  each player in turn: choose n from 1 to 2\n", players)
    return game.new_state(1, record=True, shuffles=[top])


def imagined(state, seat, zone, owner=None):
    worlds = (state.resample(seat, seed) for seed in range(60))
    return {tuple(sorted(cards_in(world, EVERYTHING, zone, owner))) for world in worlds}


DEAL_TWO = "deal 2 cards from the deck to each player's hand"
SECOND = "as first of (players where seat is 2)"


def test_a_passed_hand_is_remembered_after_a_secret_pick():
    steps = [
        DEAL_TWO,
        "pass each player's hand to the left",
        f"{SECOND}: choose a card from my hand into the safe",
    ]
    state = start(steps, ["Crown", "Coin", "Gem", "Coin"], more="zone safe: hidden")
    assert cards_in(state, 0, "hand", 1) == ["Gem", "Crown"]
    play(state, "Gem")
    assert cards_in(state, 0, "hand", 1) == [None]
    assert imagined(state, 0, "safe") == {("Gem",), ("Crown",)}
    assert imagined(state, 1, "safe") == {("Gem",)}
    (pool,) = state.view(0).to_dict()["unseen"]
    assert pool["cards"] == ["Gem", "Crown"]


def test_playing_one_of_two_copies_does_not_show_that_there_are_two():
    order = ["draw a card from the deck into my hand", "move the pile to my hand"]
    for steps in (order, order[::-1]):
        lines = [
            f"{SECOND}: {step}" for step in [*steps, "choose a card from my hand into the pile"]
        ]
        state = start(["move a card from the deck to the pile", *lines], ["Gem", "Gem"])
        assert cards_in(state, 0, "hand", 1) == ["Gem", None]
        play(state, "Gem")
        assert cards_in(state, 0, "hand", 1) == [None]
        assert len(imagined(state, 0, "hand", 1)) == 3


def test_a_shuffle_forgets_places_but_not_what_went_in():
    steps = [
        "move 2 cards from the deck to the pile",
        "move the pile to the safe",
        "shuffle the safe",
    ]
    state = start(steps, ["Crown", "Gem"], more="zone safe: hidden")
    assert cards_in(state, 0, "safe") == [None, None]
    assert imagined(state, 0, "safe") == {("Crown", "Gem")}


def test_a_revealed_fact_holds_in_every_imagined_world():
    steps = [
        DEAL_TWO,
        f"{SECOND}: reveal that my hand has no Coin",
        f"{SECOND}: reveal that my hand has Crown",
    ]
    state = start(steps, ["Coin", "Crown", "Coin", "Gem"])
    assert imagined(state, 0, "hand", 1) == {("Crown", "Gem")}


def test_a_zone_never_holds_what_it_says_it_never_holds():
    more = "zone safe: hidden, never holds Coin"
    state = start(["move 2 cards from the deck to the safe"], ["Gem", "Gem"], more=more)
    assert imagined(state, 0, "safe") == {("Gem", "Gem"), ("Crown", "Gem")}


def test_a_hand_laid_down_does_not_tell_which_card_came_last():
    steps = [DEAL_TWO, f"{SECOND}: move my hand to the pile"]
    one, other = (
        start(steps, ["Coin", a, "Coin", b]) for a, b in [("Gem", "Crown"), ("Crown", "Gem")]
    )
    assert one.view(0) == other.view(0)
    assert one.events(0) == other.events(0)


def test_worlds_that_look_alike_are_resampled_alike():
    one, other = (start([DEAL_TWO], ["Coin", a, "Coin", "Gem"]) for a in ("Crown", "Coin"))
    assert one.view(EVERYTHING) != other.view(EVERYTHING)
    assert one.resample(0, 3).view(EVERYTHING) == other.resample(0, 3).view(EVERYTHING)
