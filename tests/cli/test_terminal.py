import re
import shlex

import pytest
from at_terminal import BROKEN, DUEL, RAID, Pty, run

from rulesrun.api import saved

RUBY_WINS = [("1", "P1", "5"), ("2", "P2", "1")]


def standings(screen):
    return re.findall(r"(\d)\. +(P\d) +(\d+)", screen.partition("Game over")[2])


@pytest.fixture
def start(tmp_path):
    started = []

    def start(rules, *words, **environment):
        (tmp_path / "game.rules").write_text(rules, encoding="utf-8")
        started.append(Pty(tmp_path, *words, **environment))
        return started[-1]

    yield start
    for pty in started:
        pty.child.close(force=True)


def test_a_game_against_the_usual_bot(start):
    pty = start(DUEL, "game.rules", "--seed", 5)
    assert "P1 you, P2 expert" in pty.first and "seed 5" in pty.first
    assert "[bold]Duel[/red] :smile:" in pty.first and "[red]Shiny" in pty.first
    assert "Ruby" in pty.first and "Pebble" not in pty.first
    assert "Did you mean `Ruby`?" in pty.type("rubby")
    assert "a number from 1 to 2" in pty.type("7")
    assert "nothing to undo" in pty.type("undo")
    assert "take back" in pty.type("help")
    assert "would choose: Ruby" in pty.type("hint")
    assert "Pebble" in pty.type("cards")
    assert "winner: highest score" in pty.type("rules")
    end = pty.type("am")
    assert standings(end) == [("1", "P1", "2"), ("2", "P2", "1")] and "P1 wins." in end
    assert pty.status == 0


@pytest.mark.parametrize(("key", "status"), [("c", 130), ("d", 0)])
def test_leaving_says_how_to_get_the_same_deal(start, key, status):
    pty = start(DUEL, "game.rules", "--seed", 5, NO_COLOR="1")
    assert "rulesrun game.rules --players 2 --seed 5" in pty.press(key)
    assert pty.status == status
    assert "36m" not in pty.raw


def test_hot_seat_hides_each_hand_and_undo_hands_back(start):
    pty = start(DUEL, "game.rules", "--seats", "you,you")
    assert "Pass the keyboard to P1" in pty.first and "Ruby" not in pty.first
    assert "Ruby" in pty.type("")
    between = pty.type("Amber")
    assert "Pass the keyboard to P2" in between
    assert "Ruby" not in between and "Pebble" not in between
    second = pty.type("")
    assert "Pebble" in second and "Ruby" not in second
    assert "Pass the keyboard to P1" in pty.type("undo")
    pty.type("")
    pty.type("Ruby")
    pty.type("")
    assert standings(pty.type("")) == RUBY_WINS


def test_hot_seat_does_not_tell_who_could_react(start):
    seen = []
    for p1, p2 in [("Dud", "Block"), ("Block", "Dud")]:
        pty = start(RAID.format(p1=p1, p2=p2), "game.rules", "--seats", "you,you", "--seed", 1)
        pty.type("")
        public = [pty.type("Steal"), pty.type("P1 P2")]
        private = pty.type("")
        if p2 == "Block":
            assert "P1: Steal" in private and "Cancels P1's Steal" in private
        else:
            assert "no reaction" in private
        public.append(pty.type("Decline"))
        pty.type("")
        public.append(pty.type(""))
        seen.append(public)
    assert seen[0] == seen[1]
    assert "Does anyone want to react?" in seen[0][0]


def test_a_reaction_cancels(start):
    pty = start(RAID.format(p1="Dud", p2="Block"), "game.rules", "--seats", "you,you")
    for line in ("", "Steal", "2", ""):
        pty.type(line)
    assert "P2 plays Block and cancels P1's Steal." in pty.type("block")


def test_a_mistake_in_a_persons_game_can_be_repeated(start, capsys):
    pty = start(BROKEN, "game.rules")
    command = pty.type("1").partition("To repeat it: rulesrun")[2]
    assert pty.status == 1
    status, _, err = run(capsys, *shlex.split(command))
    assert status == 1 and "`always` rule is broken" in err


def test_a_new_game_asks_before_replacing_a_saved_one(start, tmp_path, capsys):
    run(capsys, "kuhn", "--save", tmp_path / "old.json")
    before = (tmp_path / "old.json").read_bytes()
    pty = start(DUEL, "game.rules", "--save", "old.json")
    assert "Replace it?" in pty.first
    assert "rulesrun replay old.json --resume" in pty.type("n")
    assert (tmp_path / "old.json").read_bytes() == before


def test_stepping_through_and_playing_on_keeps_the_saved_ending(start, tmp_path):
    pty = start(DUEL, "game.rules")
    assert "is not a saved game" in pty.type("save game.rules")
    assert "Saved in g.json" in pty.type("save g.json")
    pty.type("Amber")
    assert pty.status == 0
    pty = start("no longer rules", "replay", "g.json")
    assert "step 0 of 2" in pty.first and "Pebble" not in pty.first
    assert "P1 moves Amber to their pile" in pty.type("")
    assert standings(pty.type("end"))[0] == ("1", "P1", "2")
    assert "step 1 of 2" in pty.type("back")
    pty.type("0")
    pty.type("play")
    assert standings(pty.type("Ruby")) == RUBY_WINS
    assert saved.load(tmp_path / "g.json").match.moves[0] == (0, "Amber")
