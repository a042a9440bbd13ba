"""Strategies declared in the rules: what each line keeps, and where they can sit."""

import pickle

import pytest

import rulesrun
from rulesrun import lab
from rulesrun.bots import Seat, make_bot

MARKET = """game "Market"
players 3
cards Goods
  | name  | count | vp |
  | Gem   | 3     | 5  |
  | Coin  | 3     | 2  |
  | Stone | 3     | 0  |
names Winds = North, South
zone stall: face up, starts with Goods
each player has zone bag: face up
each player has counter coins = 0
action Buy
  choose a good from the stall into my bag
action Beg
  add 1 to my coins
action Rob
  choose a victim from the other players
  subtract 1 from the victim's coins
phase Gift
  choose a good from the stall into my bag
play
  set P3's coins to 4
  as P1
    may Buy or Beg or Rob
    Gift
    choose a bid from 1 to 3
    choose a wind from Winds
score: total vp of my bag
winner: highest score
"""
BUYS = {"Buy Gem", "Buy Coin", "Buy Stone"}
OTHERS = {"Beg", "Rob P2", "Rob P3", "Decline"}
GOODS = {"Gem", "Coin", "Stone"}


def load(text):
    return rulesrun.load("market.rules", texts={"market.rules": text})


def with_strategy(*lines, rules=MARKET):
    return load(rules + "strategy Mine\n" + "".join(f"  {line}\n" for line in lines))


def picks(game, decision):
    """All that the strategy ever picks there, when it otherwise plays at random."""
    state = game.new_state(0)
    for label in ["Beg", "Stone", "1"][:decision]:
        state.apply(state.move_named(label))
    bot = make_bot("mine", 0, 0, game)
    return {bot.choose(Seat(state)).label for _ in range(60)}


@pytest.mark.parametrize(
    ("lines", "decision", "expected"),
    [
        (["always Buy"], 0, BUYS),
        (["always Beg or Rob"], 0, OTHERS - {"Decline"}),
        (["never Buy"], 0, OTHERS),
        (["never Decline", "never Buy or Rob"], 0, {"Beg"}),
        (["always Beg", "always Buy"], 0, {"Beg"}),
        (["never Buy or Beg or Rob", "never Decline"], 0, {"Decline"}),
        (["always Buy if my coins is 0"], 0, BUYS),
        (["always Buy if my coins is 1"], 0, BUYS | OTHERS),
        (["prefer highest vp"], 0, {"Buy Gem"} | OTHERS),
        (["always Buy", "prefer lowest vp"], 0, {"Buy Stone"}),
        (["always Rob", "prefer highest coins"], 0, {"Rob P3"}),
        (["always choose a player where coins is 0"], 0, {"Rob P2"}),
        (["never choose Gem"], 1, {"Coin", "Stone"}),
        (["always choose a card where vp is at most 2"], 1, {"Coin", "Stone"}),
        (["always choose Gem during Gift"], 0, BUYS | OTHERS),
        (["always choose Gem during Gift"], 1, {"Gem"}),
        (["always choose Gem during Buy"], 0, {"Buy Gem"}),
        (["always choose Gem during Buy"], 1, GOODS),
        (["prefer highest number"], 2, {"3"}),
        (["never choose a number where it is 2"], 2, {"1", "3"}),
        (["always choose South"], 3, {"South"}),
        (["always Buy if 1 / my coins is 1"], 0, BUYS | OTHERS),
    ],
)
def test_what_a_line_keeps(lines, decision, expected):
    assert picks(with_strategy(*lines, "otherwise plays as random"), decision) == expected


@pytest.mark.parametrize("bot", ["greedy", "smart:20"])
def test_the_bot_picks_the_best_of_what_is_left(bot):
    assert picks(with_strategy("never choose Gem", f"plays as {bot}"), 1) == {"Coin"}


def test_a_strategy_cannot_read_a_hidden_card():
    rules = MARKET.replace("stall: face up", "stall: hidden").replace(
        "play\n", "play\n  shuffle the stall\n"
    )
    lines = "always Beg if the top of the stall is Gem", "always Decline", "plays as random"
    game = with_strategy(*lines, rules=rules)
    assert picks(game, 0) == {"Beg", "Decline"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("always Bye", "Did you mean `Buy`"),
        ("always Gem", "Put `choose` before it"),
        ("never choose Gems during Gifts", "Did you mean `Gift`"),
        ("prefer highest 3", "the same whatever is chosen"),
        ("prefer highest vpp", "vpp"),
        ("plays as clever", "There is no bot called `clever`"),
        ("plays as smart:5000", "from 1 to 1,000"),
        ("sometimes Buy", "Its lines are like `always Buy`"),
    ],
)
def test_mistakes(line, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        with_strategy(line)


def test_a_strategy_may_not_take_a_bots_name():
    with pytest.raises(rulesrun.RulesError, match="couldn't name a strategy `Smart`"):
        load(MARKET + "strategy Smart\n  always Buy\n")


def test_it_travels_with_its_game_and_takes_a_seat_in_the_lab():
    game = with_strategy("always Buy", "prefer highest vp", "plays as random")
    game = pickle.loads(pickle.dumps(game))
    assert game.strategies == ("Mine",)
    report = lab.simulate(game, 20, seats="Mine,random")
    assert report["by_seat"][0]["score"]["value"] == 10


def test_it_takes_a_seat_in_a_test_and_on_the_command_line(tmp_path, capsys):
    from rulesrun.cli.main import main

    path = tmp_path / "market.rules"
    path.write_text(
        MARKET
        + 'strategy "Gem Lover"\n  always choose Gem\n  plays as random\n'
        + 'test "Gems"\n  given played by "Gem Lover"\n'
        + "  expect P1's score averages 10 to 10 over 20 games\n"
    )
    assert main([str(path), "--seats", "gem lover", "--seed", "1"]) == 0
    assert "1. P1 10 " in " ".join(capsys.readouterr().out.split())
    main(["test", str(path)])
    assert "1 passed" in capsys.readouterr().out
