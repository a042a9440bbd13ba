"""The worker's side of a shared page, in ordinary Python, and the game that comes back."""

import json

import pytest
from shared_pages import unpacked

from rulesrun.api import notes, saved
from rulesrun.cli.main import main
from rulesrun.sharing.playtest import Playtest
from rulesrun.table.autosave import looking_through


class Browser:
    """Keeps what it is given to store. Two people play, so that no bot is waited for."""

    def __init__(self, parcel):
        self.parcel, self.stored = parcel | {"seats": ["you", "you"]}, {}
        self.reload()

    def reload(self, **changes):
        self.parcel |= changes
        self.known = {}
        self.playtest = Playtest(json.dumps(self.parcel), json.dumps(self.stored), self._store)
        self.ask("pause", on=False)

    def _store(self, text):
        self.stored = {n: t for n, t in (self.stored | json.loads(text)["store"]).items() if t}

    def ask(self, type, **details):
        self.playtest.receive(json.dumps({"type": type, **details}))
        while not self.playtest.page.outbox.empty():
            for message in self.playtest.page.outbox.get_nowait():
                self.known |= json.loads(json.dumps(message))

    def move(self):
        self.ask("watch", follows=False, seat=self.known["host"]["hand_to"])
        decision = self.known["view"]["decision"]
        self.ask("move", ticket=decision["ticket"], label=decision["moves"][0]["label"])

    def note(self, text, entry=None):
        self.ask("note", text=text, moves=self.known["host"]["moves"], entry=entry)

    @property
    def notes(self):
        return [(n["text"], n["after_move"], n["was_undone"]) for n in self.known["host"]["notes"]]

    @property
    def hands_on_show(self):
        hands = (zone for zone in self.known["view"]["zones"] if zone["name"] == "hand")
        return [zone["owner"] for zone in hands if any(zone["cards"])]


@pytest.fixture(scope="module")
def parcel(gems_page):
    return json.loads(unpacked(gems_page.read_text(encoding="utf-8"))["parcel"])


@pytest.fixture
def browser(parcel):
    return Browser(parcel)


def test_no_friends_hand_shows_until_they_ask_for_it(browser):
    assert (browser.hands_on_show, browser.known["host"]["hand_to"]) == ([], 0)
    browser.move()
    assert (browser.hands_on_show, browser.known["host"]["hand_to"]) == ([0], 1)
    browser.ask("new game", seats=["you", "you"], options={}, seed=None)
    assert browser.hands_on_show == []
    browser.move()
    browser.reload()
    assert (browser.hands_on_show, browser.known["host"]["hand_to"]) == ([], 1)


def test_note_keeps_its_place_through_undo_redo_and_reload(browser):
    browser.note("first")
    browser.move()
    seen = browser.known["event"]["entry"]
    browser.move()
    browser.note("second")
    browser.note("while the first move was still on show", entry=seen)
    expected = [("first", 0, False), ("second", 2, False)]
    assert browser.notes == [*expected, ("while the first move was still on show", 1, False)]
    browser.ask("remove note", index=2)
    browser.ask("undo")
    assert browser.notes == [("first", 0, False), ("second", 1, True)]
    browser.ask("redo")
    browser.reload()
    assert browser.notes == expected


def test_new_game_keeps_the_last_with_its_names_and_notes(browser):
    browser.move()
    browser.ask("name", name="Ana")
    browser.note("hm")
    for _ in range(2):
        browser.ask("new game", seats=["you", "you"], options={}, seed=None)
    assert browser.notes == []
    browser.reload()
    browser.ask("earlier games")
    [earlier] = browser.known["games"]
    assert "1 move, 1 note, seed 4" in earlier["summary"]
    browser.ask("resume", number=earlier["number"])
    browser.reload()
    assert browser.known["host"]["notes"][0]["by"] == "Ana (P1)"
    assert browser.known["seats"]["seats"][0]["name"] == "Ana"
    assert len(browser.stored) == 1


@pytest.mark.parametrize(("moves", "cards"), [(0, 2), (1, 3)])
def test_new_version_replaces_a_game_unless_it_is_under_way(browser, parcel, moves, cards):
    for _ in range(moves):
        browser.move()
    rules = parcel["files"]["gems.rules"].replace("deal 3", "deal 2")
    browser.reload(files=parcel["files"] | {"gems.rules": rules})

    def last_hand():
        return [z["count"] for z in browser.known["view"]["zones"] if z["name"] == "hand"][-1]

    assert last_hand() == cards
    browser.ask("new game", seats=["you", "you"], options={}, seed=None)
    assert last_hand() == 2


@pytest.fixture
def returned(browser, tmp_path):
    browser.move()
    browser.note("Too easy\n\x1b[2J[bold]really")
    browser.move()
    (tmp_path / "returned.json").write_text(browser.playtest.download(), encoding="utf-8")
    return tmp_path / "returned.json"


def test_replay_tells_a_note_between_its_two_moves(returned, capsys):
    assert main(["replay", str(returned)]) == 0
    told = capsys.readouterr().out
    before, after = told.split(">> Note by P1: Too easy\n>> \ufffd[2J[bold]really\n")
    assert "pile" in before and "P2" not in before.splitlines()[-1]
    assert "P2" in after.splitlines()[0]
    main(["replay", str(returned), "--json"])
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert [line["after_move"] for line in lines if line["kind"] == "note"] == [1]


def test_stepping_goes_to_a_note(returned, capsys, monkeypatch):
    from rulesrun.terminal import stepping

    answers, prompts = iter(["note", "quit"]), []
    monkeypatch.setattr(stepping, "read_line", lambda p: prompts.append(p) or next(answers))
    stepping.step_through(saved.load(returned), None, in_full=False)
    assert prompts == ["step 0 of 2> ", "step 1 of 2> "]
    assert capsys.readouterr().out.endswith("Note by P1: Too easy\n\ufffd[2J[bold]really\n")


def test_designers_table_has_the_notes_and_keeps_them_in_its_download(returned):
    session = looking_through(saved.load(returned))
    again = saved.from_data(json.loads(session.download()))
    assert [(note.by, note.after_move) for note in notes.in_saved_game(again)] == [("P1", 1)]


@pytest.mark.parametrize("stored", [7, [7, {"text": 1}], {"text": "x"}])
def test_malformed_notes_do_not_stop_a_game_opening(returned, stored):
    game = saved.load(returned)
    assert notes.from_extra({notes.KEY: stored}, game.match) == ()
