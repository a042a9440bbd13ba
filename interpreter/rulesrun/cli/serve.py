"""`rulesrun serve`: the browser table."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rulesrun.api.styles import own_css
from rulesrun.check.sources import Sources
from rulesrun.cli import common
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import RulesError, UsageError, printable
from rulesrun.terminal.output import print_json, report

if TYPE_CHECKING:
    from socket import socket

    from rulesrun.api.saved import SavedGame
    from rulesrun.table.autosave import Autosave
    from rulesrun.table.session import Session, Setup

_HERE = "127.0.0.1"
_BOT_DELAY = 0.8
_TUNNEL_LOST = (
    "The tunnel has closed, so the links no longer work. The game is saved: "
    "press Ctrl+C, and run the same command again for new links."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a rules file, or the name of a bundled game")
    common.add_game_flags(parser)
    add("--seed", type=int, metavar="N", help="deal the same cards again")
    add("--seats", metavar="LIST", help="who sits where, like you,guest,smart (default: you, bots)")
    add("--port", type=_port, metavar="N", help="default: 8420 or the next free one; 0 for any")
    add("--host", default=_HERE, metavar="ADDRESS", help="default: this computer only")
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="also answer to this name, as behind a tunnel or proxy",
    )
    add("--invite", action="store_true", help="links for guests anywhere, through cloudflared")
    start = parser.add_mutually_exclusive_group().add_argument
    start("--fresh", action="store_true", help="start a new game, and keep the last one")
    start("--earlier", action="store_true", help="list the earlier games, and stop")
    start("--resume", type=_earlier, metavar="N", help="go on with this earlier or saved game")
    add("--autosave", type=Path, metavar="FILE", help="keep the autosave in this file")
    add(
        "--bot-delay",
        type=_delay,
        default=_BOT_DELAY,
        metavar="SECONDS",
        help="before a bot's move",
    )
    add("--no-open", action="store_true", help="don't open a browser")
    add("--json", action="store_true", help="print the links as JSON")


def run(args: argparse.Namespace) -> int:
    from rulesrun.table import server, tunnel
    from rulesrun.table.autosave import Autosave
    from rulesrun.table.hub import Hub
    from rulesrun.table.session import Setup

    path = Sources.of(args.file).main
    seats = tuple(map(_kind, args.seats.split(","))) if args.seats else Setup().seats
    setup = Setup(args.players, dict(args.set), args.seed, seats)
    if args.earlier:
        return _list_earlier(path, args)
    if args.resume is not None and setup != Setup(seats=seats):
        hint = "Leave out --players, --set and --seed."
        raise common.bad_call("A resumed game has its own settings.", hint)
    cloudflared = tunnel.find_cloudflared() if args.invite else None
    with (
        server.listen(args.host, args.port) as listener,
        contextlib.closing(Autosave(path, setup, args.autosave)) as autosave,
        contextlib.ExitStack() as closing,
    ):
        names, address = [args.host, *args.allow_host], server.address_of(listener, args.host)
        if cloudflared:
            _tell("Opening a tunnel with cloudflared...")
            origin = server.address_here(listener, args.host)
            address = closing.enter_context(
                tunnel.tunnel_to(origin, cloudflared, lambda: _tell(_TUNNEL_LOST))
            )
            names.append(address.removeprefix("https://"))
        session = _open_table(setup, autosave, args)
        common.note_guessed_encodings(session.latest, args)
        hub = Hub(session, autosave)
        table = server.server_for(hub, listener, names, args.bot_delay)
        has_codes = args.invite or (sys.stdout.isatty() and not server.is_private(listener))
        link = _print_links(session, address, args.json, has_codes)
        _say_who_can_join(session, listener, args)
        _tell("Save the rules to reload them. Press Ctrl+C to stop.")
        if not args.no_open:
            _open_in_browser(link)
        with contextlib.suppress(KeyboardInterrupt):
            table.run([listener])
        if "autosave" in hub.troubles:
            autosave.write(session)
    return 0


def show_saved_game(game: SavedGame, as_json: bool) -> int:
    """A table for this computer alone, under the rules in the file. It saves nothing."""
    from rulesrun.table import server
    from rulesrun.table.autosave import looking_through
    from rulesrun.table.hub import Hub

    session = looking_through(game)
    with server.listen(_HERE, None) as listener:
        table = server.server_for(Hub(session), listener, [], _BOT_DELAY)
        link = _print_links(session, server.address_of(listener, _HERE), as_json, False)
        _tell("The file is left as it is. Press Ctrl+C to stop.")
        _open_in_browser(link)
        with contextlib.suppress(KeyboardInterrupt):
            table.run([listener])
    return 0


def _open_table(setup: Setup, autosave: Autosave, args: argparse.Namespace) -> Session:
    from rulesrun.table.autosave import AnotherGame
    from rulesrun.table.seating import GUEST, YOU

    session = None
    if args.resume is not None:
        session = autosave.resume_earlier(args.resume)
        if args.seats:
            session.reseat(setup.seats)
    elif not args.fresh:
        try:
            session = autosave.resume()
        except AnotherGame:
            raise
        except UsageError as error:
            _tell(f"{error.diagnostics[0].message} Starting a new game.")
    if session:
        _tell(f"Resumed after move {len(session.moves)}. For a new game, add --fresh.")
        if session.notice:
            _tell(session.notice["text"])
        if session.is_held:
            _tell("The rules have changed since. Choose on the host's page which to go on with.")
        report(session.problems)
    else:
        session = autosave.start_afresh()
    has_room = len(session.chairs) > 1 and not session.moves and not _has_guests(session)
    if args.invite and not args.seats and has_room:
        session.reseat([YOU, GUEST])
    try:
        if kept := autosave.make_room():
            _tell(f"The last game is kept in {kept}")
        autosave.write(session)
    except UsageError as error:
        # The table tries again after each move.
        _tell(error.diagnostics[0].message)
    if count := len(autosave.earlier_games()):
        games = f"{count} earlier game{'s' * (count != 1)}"
        _tell(f"{games} can be resumed: press Earlier games, or run {_again(args, '--earlier')}")
    for problem in session.catalogue.image_problems:
        _tell(problem)
    try:
        own_css(session.match.game)
    except RulesError as error:
        report(error.diagnostics)
    return session


def _list_earlier(path: str, args: argparse.Namespace) -> int:
    from rulesrun.api.keeping import earlier_games
    from rulesrun.table.autosave import first_autosave

    games = earlier_games(first_autosave(path, args.autosave))
    if args.json:
        print_json([game.to_dict() for game in games])
    elif games:
        for game in games:
            print(printable(f"{game.number:>3}  {game.when}  {game.summary}"))
        print(printable(f"To go on with one: {_again(args, '--resume', games[0].number)}"))
    else:
        print(printable(f"There are no earlier games. For the latest one: {_again(args)}"))
    return 0


def _again(args: argparse.Namespace, *flags: object) -> str:
    autosave = ("--autosave", args.autosave) if args.autosave else ()
    return command_line("serve", args.file, *autosave, *flags)


def _print_links(session: Session, address: str, as_json: bool, has_codes: bool) -> str:
    from rulesrun.terminal.qr import qr_code

    host = f"{address}/t/{session.host_secret}/"
    seats = [f"{address}/t/{c.secret}/" if c.kind == "guest" else None for c in session.chairs]
    if as_json:
        print_json({"host": host, "seats": seats})
    else:
        # The codes come first, or they would push the links off the screen.
        for number, link in enumerate(seats, 1):
            if link and has_codes:
                print(f"\nP{number}\n{qr_code(link, sys.stdout.isatty())}\n")
        print(f"{printable(session.match.game.title)}\n  Host: {host}")
        for number, link in enumerate(seats, 1):
            if link:
                print(f"  {f'P{number}:':5} {link}")
    sys.stdout.flush()
    return host


def _say_who_can_join(session: Session, listener: socket, args: argparse.Namespace) -> None:
    from rulesrun.table import server

    if args.invite:
        _tell("Send each guest their own link. It may take a minute to start working.")
        if not _has_guests(session):
            _tell("No seat is a guest's yet: press Seats on your page.")
    elif server.is_private(listener):
        _tell(
            "The links work on this computer only. For guests, add --invite, "
            "or on your own network --host 0.0.0.0"
        )
    elif others := server.other_addresses(listener):
        _tell(f"If guests can't connect, try this computer's other addresses: {', '.join(others)}")


def _has_guests(session: Session) -> bool:
    return any(chair.kind == "guest" for chair in session.chairs)


def _open_in_browser(link: str) -> None:
    import webbrowser

    # Without a desktop, Python would start a text browser in this very terminal.
    displays = map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))
    if sys.stdout.isatty() and (sys.platform != "linux" or any(displays)):
        webbrowser.open(link)


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _kind(text: str) -> str:
    return text.strip() if ":" in text else text.strip().lower()


def _earlier(text: str) -> int | Path:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else Path(text)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 6 and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: use 0 to 65535")
    return int(text)


def _delay(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= 60:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0 to 60")
