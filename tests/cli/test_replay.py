import pytest
from at_terminal import DUEL, run

import rulesrun
from rulesrun.api import saved
from rulesrun.api.match import Match


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_duel(seats, extra=None):
    game = rulesrun.load("duel.rules", texts={"duel.rules": DUEL})
    saved.save("g.json", Match(game, 1), seats, extra)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_replay_tells_the_same_story(capsys, flags):
    played = run(capsys, "beef-lamb", "--save", "g.json", *flags)
    assert played[0] == 0
    assert run(capsys, "replay", "g.json", *flags) == played


def test_a_replay_shows_one_players_cards_on_request(capsys):
    save_duel(["you", "random"])
    out = run(capsys, "replay", "g.json", "--as", "P2")[1]
    assert "Pebble" in out and "Ruby" not in out and "stops here" in out
    assert run(capsys, "replay", "g.json", "--as", "P3")[0] == 2


def test_resuming_keeps_the_file_and_its_extra_data_up_to_date(capsys):
    save_duel(["you", "smart:5"], {"other": [1]})
    assert "P1 wins" in run(capsys, "replay", "g.json", "--resume", typed="Ruby\n")[1]
    game = saved.load("g.json")
    assert (game.match.state.scores, game.extra) == ([5, 1], {"other": [1]})


def test_a_bot_named_in_the_file_is_imported_only_if_the_command_names_it(capsys, tmp_path):
    (tmp_path / "saved_bot.py").write_text(
        "open('imported', 'w').close()\n"
        "class First:\n"
        "    def __init__(self, seed): pass\n"
        "    def choose(self, seat): return seat.moves[0]\n"
    )
    save_duel(["saved_bot:First", "random"])
    assert run(capsys, "replay", "g.json")[0] == 0
    status, _, err = run(capsys, "replay", "g.json", "--resume")
    assert status == 2 and "--seats" in err
    assert not (tmp_path / "imported").exists()
    assert run(capsys, "replay", "g.json", "--resume", "--seats", "saved_bot:First")[0] == 0
    assert (tmp_path / "imported").exists()


def test_a_seat_name_cannot_steer_the_terminal(capsys):
    save_duel(["\x1b[2J", "random"])
    assert "\x1b" not in run(capsys, "replay", "g.json")[1]
    assert "\x1b" not in run(capsys, "replay", "g.json", "--resume")[2]


def test_playing_a_saved_game_points_to_replay(capsys):
    save_duel(["you", "you"])
    assert "rulesrun replay g.json" in run(capsys, "g.json")[2]
