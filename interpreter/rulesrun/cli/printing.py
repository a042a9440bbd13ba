"""`rulesrun print`: a game's cards as one page to print and cut out."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from pathlib import Path

from rulesrun.api.game import Game, load
from rulesrun.check.sources import rules_for
from rulesrun.cli import common
from rulesrun.printing.pack import Pack, changed_pack, whole_pack
from rulesrun.printing.page import SIGNATURE, render, sheets_of
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import printable
from rulesrun.syntax.paths import is_same_file
from rulesrun.writing import write_file

_PAGE_ENDINGS = (".html", ".htm")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a rules file, or a bundled game")
    parser.add_argument(
        "-o", "--out", metavar="OUT.html", help="where to write (default NAME-cards.html; - prints)"
    )
    only = parser.add_mutually_exclusive_group()
    only.add_argument(
        "--changed", action="store_true", help="only the cards that a variant adds or changes"
    )
    only.add_argument(
        "--changed-from", metavar="GAME", help="only the cards that differ from this game's"
    )
    parser.add_argument(
        "--references",
        type=_copies,
        default=1,
        metavar="N",
        help="copies of the reference cards (default 1; 0 for none)",
    )


def run(args: argparse.Namespace) -> int:
    game = load(rules_for(args.file))
    earlier = _earlier_game(game, args)
    if earlier:
        pack = changed_pack(game, earlier, args.references)
    else:
        pack = whole_pack(game, args.references)
    if not pack.designs and not pack.references:
        reason = f"it needs no card that {earlier.title} lacks" if earlier else "it has no cards"
        print(printable(f"There is nothing to print: {reason}."), file=sys.stderr)
    elif args.out == "-":
        print(render(pack))
        return 0
    else:
        ending = "changes" if earlier else "cards"
        out = Path(args.out or f"{Path(game.sources.main).stem}-{ending}.html")
        _refuse_to_overwrite(out, [game, earlier or game], is_named=bool(args.out))
        _write(out, render(pack))
        print(printable(f"Wrote {out}: {_contents(pack)}."))
        print("Open it in a browser, and print on A4 or Letter at 100% (actual size).")
    if pack.taken_out and args.out != "-":
        cards = ", ".join(f"{count} {name}" for name, count in pack.taken_out)
        print(printable(f"From the cards you have, take out: {cards}."))
    return 0


def _copies(text: str) -> int:
    if text not in map(str, range(limits.PLAYERS + 1)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {limits.PLAYERS}")
    return int(text)


def _earlier_game(game: Game, args: argparse.Namespace) -> Game | None:
    if args.changed and not game.merged.bases:
        raise common.bad_call(
            f"`{args.file}` extends no game, so there is nothing to compare it with.",
            "Name the other game with --changed-from GAME.",
        )
    name = game.merged.bases[0] if args.changed else args.changed_from
    return load(name) if name else None


def _refuse_to_overwrite(out: Path, games: list[Game], is_named: bool) -> None:
    hint = "Name another file, like: --out cards.html"
    real = os.path.realpath(out)
    if any(is_same_file(out, path) for game in games for path in game.sources.texts):
        raise common.bad_call(f"`{out}` is one of the game's own files.", hint)
    if not all(str(path).lower().endswith(_PAGE_ENDINGS) for path in (out, real)):
        raise common.bad_call(f"The cards are a web page, and `{out}` is not one.", hint)
    if not is_named and os.path.isfile(out):
        with contextlib.suppress(OSError), out.open("rb") as file:
            if SIGNATURE.encode() not in file.read(1000):
                raise common.bad_call(f"`{out}` exists, and was not made by this command.", hint)


def _write(out: Path, page: str) -> None:
    try:
        write_file(out, page.encode())
    except OSError as error:
        hint = "Check that the folder exists, or name another with --out."
        raise common.bad_call(f"I can't write `{out}`: {error.strerror}.", hint) from None


def _contents(pack: Pack) -> str:
    counts = {"card": pack.card_count, "reference card": len(pack.references)}
    cards = " and ".join(f"{n} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n)
    sheets = len(sheets_of(pack))
    return f"{cards} on {sheets} sheet{'s' * (sheets != 1)}"
