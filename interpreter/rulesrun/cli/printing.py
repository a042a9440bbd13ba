"""`rulesrun print`: a game's cards as a web page or a PDF, to print and cut out."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from pathlib import Path

from rulesrun.api.game import Game, load
from rulesrun.check.sources import rules_for
from rulesrun.cli import common
from rulesrun.cli.card_flags import add_card_flags, bleed, explaining_failure, paper_name
from rulesrun.cli.documents import PAGE_ENDINGS, check_destination, write_document
from rulesrun.printing.pack import Extras, Pack, changed_pack, whole_pack
from rulesrun.printing.page import SIGNATURE, WEB_GRID, Sheet, render, sheets_of
from rulesrun.printing.pdf import pdf_of
from rulesrun.printing.sizes import CARD_SIZES, PAPERS, Grid
from rulesrun.syntax.diagnostics import printable
from rulesrun.syntax.paths import is_same_file
from rulesrun.terminal.output import report
from rulesrun.wording.words import listing
from rulesrun.writing import write_file

_PDF_FLAGS = ("paper", "size", "bleed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_flags(parser)
    parser.add_argument(
        "-o",
        "--out",
        metavar="OUT",
        help="a .pdf or .html file (default NAME-cards.html; - prints)",
    )
    only = parser.add_mutually_exclusive_group()
    only.add_argument(
        "--changed", action="store_true", help="only the cards that a variant adds or changes"
    )
    only.add_argument(
        "--changed-from", metavar="GAME", help="only the cards that differ from this game's"
    )
    add = parser.add_argument_group("for a PDF").add_argument
    add("--paper", type=paper_name, metavar="PAPER", help="A4 (the default) or Letter")
    add("--bleed", type=bleed, nargs="?", const=3, metavar="MM", help="colour past the cut (3)")
    add("--no-backs", action="store_true", help="fronts only, for one-sided printing")
    add("--no-tokens", action="store_true", help="leave out the tokens")


def run(args: argparse.Namespace) -> int:
    is_pdf = (args.out or "").lower().endswith(".pdf")
    for flag in _PDF_FLAGS:
        if getattr(args, flag) is not None and not is_pdf:
            raise common.bad_call(f"`--{flag}` is for a PDF.", "Add: --out cards.pdf")
    game = load(rules_for(args.file))
    common.note_guessed_encodings(game, args)
    earlier = _earlier_game(game, args)
    extras = Extras(args.references, is_pdf and not args.no_backs, is_pdf and not args.no_tokens)
    pack = changed_pack(game, earlier, extras) if earlier else whole_pack(game, extras)
    if not (pack.designs or pack.references or pack.tokens):
        reason = f"it needs no card that {earlier.title} lacks" if earlier else "it has no cards"
        print(printable(f"There is nothing to print: {reason}."), file=sys.stderr)
    elif args.out == "-":
        print(render(pack, sheets_of(pack, WEB_GRID)))
        return 0
    elif is_pdf:
        _print_pdf(pack, Path(args.out), args)
    else:
        ending = "changes" if earlier else "cards"
        out = Path(args.out or f"{Path(game.sources.main).stem}-{ending}.html")
        _refuse_to_overwrite(out, [game, earlier or game], is_named=bool(args.out))
        sheets = sheets_of(pack, WEB_GRID)
        _write(out, render(pack, sheets).encode())
        print(printable(f"Wrote {out}: {_contents(pack, sheets)}."))
        print("Open it in a browser, and print on A4 or Letter at 100% (actual size).")
    if pack.taken_out and args.out != "-":
        cards = ", ".join(f"{count} {name}" for name, count in pack.taken_out)
        print(printable(f"From the cards you have, take out: {cards}."))
    return 0


def _print_pdf(pack: Pack, out: Path, args: argparse.Namespace) -> None:
    check_destination(out, "print", may_be_pdf=True)
    paper, size = args.paper or "A4", (args.size or CARD_SIZES["poker"]).on_paper
    grid = Grid.fullest(PAPERS[paper], size, args.bleed or 0)
    sheets = sheets_of(pack, grid, with_backs=not args.no_backs)
    pdf = pdf_of(pack, sheets)
    write_document(out, "print", pdf.content)
    report(pdf.warnings)
    print(printable(f"Wrote {out}: {_contents(pack, sheets)}."))
    sides = "one-sided" if args.no_backs else "double-sided, flipped on the long edge"
    print(f"Print on {paper} at 100% (actual size), {sides}. A card measures {size}.")
    if not args.paper:
        print("For US paper, add --paper Letter.")


def _earlier_game(game: Game, args: argparse.Namespace) -> Game | None:
    if args.changed and not game.merged.bases:
        raise common.bad_call(
            f"`{args.file}` extends no game, so there is nothing to compare it with.",
            "Name the other game with --changed-from GAME.",
        )
    name = game.merged.bases[0] if args.changed else args.changed_from
    return load(name) if name else None


def _refuse_to_overwrite(out: Path, games: list[Game], is_named: bool) -> None:
    hint = "Name another file, like: --out cards.html or --out cards.pdf"
    real = os.path.realpath(out)
    if any(is_same_file(out, path) for game in games for path in game.sources.texts):
        raise common.bad_call(f"`{out}` is one of the game's own files.", hint)
    if not all(str(path).lower().endswith(PAGE_ENDINGS) for path in (out, real)):
        raise common.bad_call(f"The cards are a web page or a PDF, and `{out}` is neither.", hint)
    if not is_named and os.path.isfile(out):
        with contextlib.suppress(OSError), out.open("rb") as file:
            if SIGNATURE.encode() not in file.read(1000):
                raise common.bad_call(f"`{out}` exists, and was not made by this command.", hint)


def _write(out: Path, content: bytes) -> None:
    with explaining_failure(out):
        write_file(out, content)


def _contents(pack: Pack, sheets: list[Sheet]) -> str:
    counts = {
        "card": pack.card_count,
        "reference card": len(pack.references),
        "token": len(pack.tokens),
    }
    pieces = listing([f"{n} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n])
    fronts = sum(not sheet.is_back for sheet in sheets)
    return f"{pieces} on {fronts} sheet{'s' * (fronts != 1)}"
