"""`rulesrun export`: a game's cards as pictures, for a print shop or a virtual table."""

from __future__ import annotations

import argparse
import os
import re
import sys
from pathlib import Path

from rulesrun.api.game import load
from rulesrun.check.sources import rules_for
from rulesrun.cli import common
from rulesrun.cli.card_flags import add_card_flags, bleed, explaining_failure
from rulesrun.printing.folder import fill_folder
from rulesrun.printing.pack import Extras, whole_pack
from rulesrun.printing.sizes import CARD_SIZES, INCH, SHOP_MARGIN
from rulesrun.syntax.diagnostics import printable
from rulesrun.terminal.output import report

_TARGETS = ("png", "tts", "screentop")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_flags(parser)
    add = parser.add_argument
    add(
        "--for",
        dest="target",
        type=str.lower,
        choices=_TARGETS,
        default="png",
        metavar="USE",
        help="png for a print shop (the default), tts for Tabletop Simulator, or screentop",
    )
    add("-o", "--out", type=Path, metavar="FOLDER", help="where to write (default NAME-USE)")
    add("--bleed", type=bleed, metavar="MM", help="for png: colour past the cut (default 1/8 inch)")
    add("--url", type=_url, metavar="ADDRESS", help="for tts: where you will put the pictures")


def run(args: argparse.Namespace) -> int:
    from rulesrun.printing import exports
    from rulesrun.printing.drawing import Drawings, decks_of

    for flag, target in (("bleed", "png"), ("url", "tts")):
        if getattr(args, flag) is not None and args.target != target:
            raise common.bad_call(f"`--{flag}` goes only with `--for {target}`.")
    game = load(rules_for(args.file))
    common.note_guessed_encodings(game, args)
    name = Path(game.sources.main).stem
    folder = args.out or Path(f"{name}-{args.target}")
    if os.path.isfile(folder):
        raise common.bad_call(f"`{folder}` is a file.", "Name a folder with --out.")
    pack = whole_pack(game, Extras(args.references, backs=True))
    if not (decks := decks_of(pack)):
        print("There is nothing to export: it has no cards.", file=sys.stderr)
        return 0
    size = (args.size or CARD_SIZES["poker"]).in_shops
    margin = (SHOP_MARGIN if args.bleed is None else args.bleed) if args.target == "png" else 0
    drawings = Drawings(pack, decks, size, margin)
    if args.target == "png":
        files = exports.for_print_shop(decks, drawings)
        width, height = drawings.pixels(exports.SHOP_DPI / INCH)
        advice = (
            f"Each is {width} by {height} pixels, with {margin:.1f} mm of bleed. "
            "A name ends with the number of copies to order."
        )
    elif args.target == "tts":
        # Tabletop Simulator writes the addresses of files like this, with nothing escaped.
        address = args.url or "file:///" + os.path.join(os.path.abspath(folder), "")
        files = exports.for_tabletop_simulator(decks, drawings, name, address)
        advice = _tts_advice(name, args.url)
    else:
        files = exports.for_screentop(decks, drawings)
        advice = "In Screentop, add each as an asset, with the rows and columns in its name."
    with explaining_failure(folder):
        fill_folder(folder, f"{name}-{args.target}", files)
    report(drawings.warnings)
    print(printable(f"Wrote {len(files)} files in {folder}."))
    print(*map(printable, advice.split("\n")), sep="\n")
    return 0


def _tts_advice(name: str, url: str | None) -> str:
    home = {"win32": "Documents\\My Games", "darwin": "~/Library"}.get(
        sys.platform, "~/.local/share"
    )
    saved = os.path.join(home, "Tabletop Simulator", "Saves", "Saved Objects")
    pictures = (
        f"Put the other pictures at {url}"
        if url
        else "Leave the other pictures where they are. So that other players see them,\n"
        "upload them there with Modding > Cloud Manager > Upload All."
    )
    return (
        f"Copy {name}.json and {name}.png to {saved}.\n"
        f"In Tabletop Simulator, choose Objects > Saved Objects.\n{pictures}"
    )


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s?#/][^\s?#]*", text, re.IGNORECASE):
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder's address, like https://...")
    return text.rstrip("/") + "/"
