import json
import os
import shutil
from pathlib import Path

import pytest
from at_terminal import BROKEN, DUEL
from hypothesis import given, settings
from hypothesis import strategies as st

import rulesrun
from rulesrun.api import saved
from rulesrun.api.match import Match

# Never regenerate this file: every release must open it as it is.
VERSION_1 = Path(__file__).parent.parent / "data" / "saved-version-1.json"


def duel(rules=DUEL):
    return Match(rulesrun.load("duel.rules", texts={"duel.rules": rules}), 1)


def edited(**changes):
    data = saved.to_data(duel()) | changes
    del data["checksum"]
    return data


def test_version_1_still_opens():
    game = saved.load(VERSION_1)
    match = game.match
    assert (match.game.title, match.game.options, match.seed) == ("Kept", {"rounds": 3}, 11)
    assert (game.seats, game.extra) == (["you", "smart", "you"], {"mine": {"note": "é"}})
    assert (len(match.moves), len(match.held)) == (6, 1)
    assert match.waiting_for() == [0, 1]
    # Each seat's two bids, as the file's moves name them.
    values = {"Pebble": 1, "Amber": 2, "Rubí": 5}
    bids = [sum(values[label] for who, label in match.moves if who == seat) for seat in range(3)]
    assert match.state.scores == bids


def test_a_game_opens_after_its_files_are_gone(tmp_path):
    folder = tmp_path / "private" / "mine"
    folder.mkdir(parents=True)
    (folder.parent / "base.rules").write_text('extends "beef-lamb"\n')
    (folder / "extra.csv").write_text("name,vp\nTofu,9\n")
    (folder / "beef.rules").write_text('extends "../base"\ncards Extra from "extra.csv"\n')
    match = Match(rulesrun.load(folder / "beef.rules", 3, {"rounds": 2}), 9)
    for seat in (0, 2):
        match.play(seat, match.state_of(seat).legal_moves()[-1])
    saved.save(tmp_path / "g.json", match)
    shutil.rmtree(folder.parent)
    again = saved.load(tmp_path / "g.json").match
    assert (again.moves, again.held) == (match.moves, match.held)
    assert again.state_of(2).view(2).to_dict() == match.state_of(2).view(2).to_dict()
    assert str(tmp_path) not in (tmp_path / "g.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["real.rules", "beef"])
def test_a_saved_game_reads_no_other_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "real.rules").write_text(DUEL, encoding="utf-8")
    files = {"a.rules": f'extends "{name}"\n'}
    for rules in (
        {"main": "real.rules", "files": {}, "links": {}},
        {"main": "a.rules", "files": files, "links": {}},
        {"main": "a.rules", "files": files, "links": {"a.rules": {name: "real.rules"}}},
    ):
        with pytest.raises(rulesrun.UsageError, match="don't load"):
            saved.from_data(edited(rules=rules | {"edition": 2}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3}, "newer rulesrun"),
        ({"version": "1"}, "`version`"),
        ({"format": "other"}, "not a saved game"),
        ({"seed": True}, "`seed` is malformed"),
        ({"seed": 1.0}, "`seed` is malformed"),
        ({"seats": "ab"}, "`seats` is malformed"),
        ({"seats": {"you": 0, "smart": 1}}, "`seats` is malformed"),
        ({"options": {"speed": None}}, "`options` is malformed"),
        ({"extra": []}, "`extra` is malformed"),
        ({"rules": {"main": "a", "files": {"a": 1}, "links": {}}}, "`rules` is malformed"),
        ({"rules": {"main": "a", "files": {}}}, "`rules` is malformed"),
        ({"held": [[0, "Ruby", 1]]}, "`held` is malformed"),
        ({"moves": [["0", "Ruby"]]}, "`moves` is malformed"),
        ({"moves": [[0]]}, "`moves` is malformed"),
        ({"moves": [[0, "Pebble"]]}, "move 1, `Pebble` by P1, is not legal"),
        ({"held": [[7, "Ruby"]]}, "not legal"),
        ({"seats": ["you"]}, "don't match"),
        ({"options": {"speed": 1}}, "no option called `speed`"),
    ],
)
def test_unsound_data_is_explained(changes, message):
    with pytest.raises(rulesrun.UsageError, match=message):
        saved.from_data(edited(**changes))


def test_an_edit_is_noticed_unless_the_checksum_line_goes(tmp_path):
    path = tmp_path / "g.json"
    saved.save(path, duel())
    text = path.read_text(encoding="utf-8").replace('"seed": 1', '"seed": 2')
    path.write_text(text, encoding="utf-8")
    with pytest.raises(rulesrun.UsageError, match="edited or damaged"):
        saved.load(path)
    kept = [line for line in text.split("\n") if '"checksum"' not in line]
    path.write_text("\r\n".join(kept), encoding="utf-8-sig")
    assert saved.load(path).match.seed == 2


def test_a_file_cut_short_or_of_another_kind_is_refused(tmp_path):
    whole, path = VERSION_1.read_bytes(), tmp_path / "g.json"
    cuts = [whole[:length] for length in range(0, len(whole) - 3, 97)]
    for content in (*cuts, b"\xff\x00\xfe", b"[" * 100_000, b"[]", DUEL.encode()):
        path.write_bytes(content)
        with pytest.raises(rulesrun.UsageError, match=r"cut short|not a saved game"):
            saved.load(path)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(list(json.loads(VERSION_1.read_bytes()))), JSON)
def test_any_field_may_hold_anything(key, value):
    try:
        game = saved.from_data(edited() | {key: value})
    except rulesrun.UsageError as error:
        assert "saved game" in str(error)
    else:
        assert game.match.state.current_player == 0


def test_a_failed_write_leaves_the_old_game(tmp_path, monkeypatch):
    path, match = tmp_path / "g.json", duel()
    saved.save(path, match)
    match.play(0, "Ruby")

    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(rulesrun.UsageError, match="No space left"):
        saved.save(path, match)
    assert saved.load(path).match.moves == []
    assert os.listdir(tmp_path) == ["g.json"]


def test_a_game_that_ran_into_a_mistake_keeps_it():
    match = duel(BROKEN)
    with pytest.raises(rulesrun.RulesError):
        match.play(0, "Ruby")
    assert "`always` rule is broken" in str(saved.from_data(saved.to_data(match)).fault)
