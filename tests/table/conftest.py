import json
import subprocess
import sys

import pytest
from browsers import launched_chromium

from rulesrun.table.hub import Hub
from rulesrun.table.session import Session, Setup

# P1 holds two Strikes. The others get one card each of a Parry and three Duds.
DUEL = """\
game "Duel"
players 2 to 3, usually 3
option force = 1, from 1 to 5
cards Blows, played from my hand to the discards
  | name   | count | text           |
  | Strike | 2     | Score a point. |
cards Guards, played from my hand to the discards
  | name  | count | text             |
  | Parry | 1     | Cancel a Strike. |
  | Dud   | 3     |                  |
zone rack: hidden, starts with Blows
zone deck: hidden, starts with Guards
zone discards: face up
each player has zone hand: seen by owner
each player has counter points = 0
play
  shuffle the deck
  as first of the players
    move the rack to my hand
    deal a card from the deck to each other player's hand
    repeat 3 times
      play Blows or Rest or Taunt
action Strike
  add force to my points
action Rest
  do nothing
action Taunt
  say "Ha!"
reaction Parry
  to Strike
  cancel it
score: my points
winner: highest score
"""


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def duel(tmp_path):
    path = tmp_path / "game" / "duel.rules"
    path.parent.mkdir()
    path.write_text(DUEL, encoding="utf-8")
    return path


@pytest.fixture
def edit():
    def edit(path, old, new):
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    return edit


class Client:
    """A page, without the browser or the socket."""

    def __init__(self, hub, secret):
        self.hub = hub
        self.page = hub.join(secret, hub.session.admit(secret))
        self._received = []

    @property
    def received(self):
        while not self.page.outbox.empty():
            batch = self.page.outbox.get_nowait()
            closing = [{"type": "closed", "code": batch}]
            self._received += closing if isinstance(batch, int) else json.loads(json.dumps(batch))
        return self._received

    def last(self, key):
        return next(message[key] for message in reversed(self.received) if key in message)

    def ask(self, type, **details):
        """Returns the refusal, if there is one."""
        start = len(self.received)
        self.hub.receive(self.page, json.dumps({"type": type, **details}))
        return next((m["text"] for m in self.received[start:] if m["type"] == "refused"), None)

    def play(self, label):
        return self.ask("move", ticket=self.last("view")["decision"]["ticket"], label=label)


@pytest.fixture
def client():
    return Client


@pytest.fixture
def sit():
    """Opens a table of guests, and returns its session, the host's page and each guest's."""

    def sit(path, **settings):
        session = Session.open(str(path), Setup(**{"seed": 1, "seats": ["guest"]} | settings))
        hub = Hub(session)
        guests = [Client(hub, chair.secret) for chair in session.chairs if chair.kind == "guest"]
        return session, Client(hub, session.host_secret), *guests

    return sit


class Server:
    def __init__(self, *words):
        command = [sys.executable, "-m", "rulesrun", "serve", "--json", "--port", "0"]
        self.process = subprocess.Popen(
            [*command, "--bot-delay", "0", *map(str, words)], stdout=subprocess.PIPE
        )
        links = json.loads(self.process.stdout.readline())
        self.host, self.seats = links["host"], links["seats"]
        self.port = int(self.host.split("/")[2].split(":")[1])

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def serve():
    """Runs the real command."""
    servers = []

    def serve(*words):
        servers.append(Server(*words))
        return servers[-1]

    yield serve
    for server in servers:
        if server.process.returncode is None:
            server.kill()


@pytest.fixture(scope="module")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def visit(chromium):
    """Opens a link in a browser context of its own. `page.frames_sent` has all it was sent."""
    contexts, errors = [], []

    def visit(link, width=1280, speed="instant"):
        viewport = {"width": width, "height": 800}
        contexts.append(chromium.new_context(viewport=viewport, has_touch=width < 600))
        page = contexts[-1].new_page()
        page.add_init_script(f"localStorage.speed = '{speed}'")
        page.frames_sent = []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on(
            "websocket", lambda ws: ws.on("framereceived", lambda f: page.frames_sent.append(f))
        )
        page.goto(link)
        page.wait_for_selector(".seat")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
