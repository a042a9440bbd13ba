"""What runs in a shared page's worker: the usual table, with one page and no socket."""

from __future__ import annotations

import asyncio
import base64
import json
from collections.abc import Callable
from typing import Any

from rulesrun.api.game import from_sources
from rulesrun.api.match import Match
from rulesrun.check.sources import Sources
from rulesrun.sharing.shelf import Shelf
from rulesrun.syntax.diagnostics import Span
from rulesrun.table.hub import Hub
from rulesrun.table.replaying import ready
from rulesrun.table.robots import Robots
from rulesrun.table.seating import YOU, seated
from rulesrun.table.session import HOST, Session
from rulesrun.table.telling import HostTeller

Data = dict[str, Any]
_BOT_DELAY = 0.8


class PlaytestTeller(HostTeller):
    """The page stays with one person until they hide their cards, and shows no rule's source."""

    _company: object = None

    @property
    def _people(self) -> list[int]:
        return [seat for seat, chair in enumerate(self.session.chairs) if chair.kind == YOU]

    def _pick_seat(self) -> None:
        company = self.session.match.game, self._people
        if company != self._company or len(self._people) < 2:
            self.seat = self._people[0] if len(self._people) == 1 else None
        self._company = company

    def _controls(self) -> Data:
        asked = [seat for seat in self.session.match.waiting_for() if seat in self._people]
        is_due = asked and self.seat not in asked and self.moment is None
        return super()._controls() | {"is_shared": True, "hand_to": asked[0] if is_due else None}

    def _source_of(self, entry: int, span: Span | None) -> Data:
        return super()._source_of(entry, None)


class PlaytestHub(Hub):
    host_teller = PlaytestTeller


class Playtest:
    """`post` sends JSON to the page: a list of the table's messages, or games to store."""

    def __init__(self, parcel_json: str, stored_json: str, post: Callable[[str], None]) -> None:
        parcel, self._post = json.loads(parcel_json), post
        sources = Sources(parcel["main"], parcel["files"], parcel["links"], sealed=True)
        latest = from_sources(sources, parcel["players"])
        games = {int(number): text for number, text in json.loads(stored_json).items()}
        shelf = Shelf(latest, games, lambda changes: post(json.dumps({"store": changes})))
        session = shelf.resume()
        if session is None:
            options = parcel["options"]
            game = latest.with_settings(options=options) if options else latest
            chairs = seated(parcel["seats"], game)
            session = Session(sources.main, ready(Match(game, parcel["seed"])), chairs, options)
            session.latest = latest
        self._compiled = parcel["compiled"]
        self._hub = PlaytestHub(session, shelf)
        self.page = self._hub.join(session.host_secret, HOST)

    def receive(self, text: str) -> None:
        self._hub.receive(self.page, text)

    def download(self) -> str:
        return self._hub.session.download().decode()

    async def run(self) -> None:
        from rulesrun.native import in_browser

        in_browser.ready_made |= {k: base64.b64decode(v) for k, v in self._compiled.items()}
        self._hub.changed()
        await asyncio.gather(self._deliver(), Robots(self._hub, _BOT_DELAY).run())

    async def _deliver(self) -> None:
        while True:
            self._post(json.dumps({"messages": await self.page.outbox.get()}))
