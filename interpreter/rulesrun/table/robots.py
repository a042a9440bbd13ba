"""Plays the bots' moves. They think in a thread, so the table stays responsive."""

from __future__ import annotations

import asyncio
import sys
import threading
import time
from concurrent.futures import Future

from rulesrun.api.state import State
from rulesrun.bots.registry import make_bot
from rulesrun.bots.seat import Bot, Seat
from rulesrun.table.hub import Hub
from rulesrun.table.session import Refused
from rulesrun.wording.moves import Move


class Robots:
    def __init__(self, hub: Hub, delay: float) -> None:
        self._hub = hub
        self._delay = delay
        self._story: object = None
        self._bots: dict[tuple[int, str], Bot] = {}

    async def run(self) -> None:
        hub = self._hub
        while True:
            # The pages hear of the last move before a bot sets to thinking.
            await asyncio.sleep(0)
            hub.stirred.clear()
            if seats := self._due():
                await self._move(seats[0])
            else:
                await hub.stirred.wait()

    def _due(self) -> list[int]:
        session = self._hub.session
        if session.is_paused or session.fault:
            return []
        return [seat for seat in session.match.waiting_for() if session.chairs[seat].is_bot]

    async def _move(self, seat: int) -> None:
        hub, session, started = self._hub, self._hub.session, time.monotonic()
        state, ticket = session.match.state_of(seat).clone(), session.tickets[seat]
        try:
            move = await asyncio.wrap_future(_think(self._bot(seat), state))
        except Exception as error:  # A bot may be anybody's code.
            if seat in self._due() and ticket == session.tickets[seat]:
                session.is_paused = True
                hub.troubles["bot"] = f"The bot at P{seat + 1} failed, so bots are paused. {error}"
                hub.changed()
            return
        if _is_worth_a_pause(state, move):
            await asyncio.sleep(self._delay - (time.monotonic() - started))
        # The host may have undone, reloaded or reseated in the meantime.
        if seat in self._due():
            try:
                hub.play(seat, ticket, move.label)
            except Refused:
                hub.changed()

    def _bot(self, seat: int) -> Bot:
        session = self._hub.session
        if self._story is not session.story:
            self._story, self._bots = session.story, {}
        key = seat, session.chairs[seat].kind
        if key not in self._bots:
            match = session.match
            self._bots[key] = make_bot(key[1], match.seed, seat, match.game, is_hurried=True)
        return self._bots[key]


def _think(bot: Bot, state: State) -> Future[Move]:
    """In a thread of its own, which doesn't hold up the server's exit."""
    answer: Future[Move] = Future()
    answer.set_running_or_notify_cancel()

    def work() -> None:
        try:
            answer.set_result(bot.choose(Seat(state)))
        except Exception as error:
            answer.set_exception(error)

    if sys.platform == "emscripten":
        # A shared page has no threads. Its whole table is in a worker, so the page doesn't freeze.
        work()
    else:
        threading.Thread(target=work, daemon=True).start()
    return answer


def _is_worth_a_pause(state: State, move: Move) -> bool:
    """A pause before declining would show that the bot had been asked."""
    decision = state.view(state.current_player).to_dict()["decision"]
    is_visible = bool(move.action or move.cards or move.zone or move.player is not None)
    return is_visible and not state.is_simultaneous and not decision["chosen"]
