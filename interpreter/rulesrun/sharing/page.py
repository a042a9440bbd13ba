"""Makes the page: the table's own files, a few more from static/, the program and the game."""

from __future__ import annotations

import base64
import gzip
import html
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from attrs import asdict, frozen

from rulesrun import table
from rulesrun.api.game import Game
from rulesrun.api.looks import card_css, looks_of
from rulesrun.api.pictures import Pictures
from rulesrun.api.saved import PERSON
from rulesrun.api.styles import own_css
from rulesrun.bots.compiling import bundle_of
from rulesrun.sharing import pyodide
from rulesrun.sharing.only_the_game import only_the_game
from rulesrun.sharing.program import ENTRY, program

# A file in the second takes the place of its namesake in the first.
_FOLDERS = (Path(table.__file__).with_name("static"), Path(__file__).with_name("static"))
_IMPORT = re.compile(r'(\bfrom |\bimport\(?\s*)"\./([\w.-]+)"')
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="/static/([\w.-]+)" />')
_OWN_FILE = re.compile(r'"/static/([\w.-]+)"')
_TYPES = {".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src data: blob: 'wasm-unsafe-eval' '{imports}'; "
    "worker-src data:; connect-src data: blob: {cdn}; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
)


@frozen
class Invitation:
    """The game that a playtester finds on the table."""

    seats: Sequence[str] = (PERSON,)
    options: Mapping[str, object] = {}
    seed: int | None = None


def page_for(game: Game, invitation: Invitation, python: Mapping[str, bytes] | None = None) -> str:
    """`python` is a copy of Pyodide to put in the page. Raises RulesError."""
    files = {p.name: p.read_text("utf-8") for folder in _FOLDERS for p in sorted(folder.iterdir())}
    files["card.css"] = card_css() + own_css(game)
    bare, carried = only_the_game(game), program()
    licences = carried.licences | ({"Pyodide": pyodide.NOTICE} if python else {})
    addresses = () if python else pyodide.ADDRESSES
    settings = {
        "shelf": f"rulesrun {bare.title} {bare.sources.main}",
        "title": bare.title,
        "entry": ENTRY,
        "worker": _data_url(files, "worker.js"),
        "python": [asdict(file) for file in pyodide.FILES],
        "lock": pyodide.LOCK,
        "addresses": addresses,
        "licences": licences,
        **_pictures(game),
    }
    parts = {"program": _archive(carried.files), "parcel": _parcel(bare, invitation)}
    blocks = [
        f'<script type="application/json" id="settings">{_json(settings)}</script>',
        *(
            f'<script type="application/gzip" id="{name}">{_packed(content)}</script>'
            for name, content in (parts | dict(python or {})).items()
        ),
    ]
    modules = {f"table/{n}": _data_url(files, n) for n in files if n.endswith(".js")}
    imports = _json({"imports": modules})
    cdn = {f"https://{urlsplit(address).netloc}" for address in addresses}
    policy = _POLICY.format(imports=pyodide.integrity_of(imports.encode()), cdn=" ".join(cdn))
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<title>{html.escape(bare.title)}</title>",
        f'<script type="importmap">{imports}</script>',
    ]
    # Piece by piece, so that none of the designer's words is taken for a place to fill.
    frame = files["table.html"].replace("</head>", _link("shared.css") + "</head>")
    start, middle, end = re.split("<title>.*?</title>|(?=</body>)", frame)
    return "\n".join([_filled(start, files), *head, _filled(middle, files), *blocks, end])


def _link(name: str) -> str:
    return f'<link rel="stylesheet" href="/static/{name}" />'


def _filled(markup: str, files: Mapping[str, str]) -> str:
    """With the files that it names put inside it."""
    pieces = _STYLE_SHEET.split(markup)
    pieces[::2] = [_OWN_FILE.sub(lambda m: f'"{_data_url(files, m[1])}"', p) for p in pieces[::2]]
    pieces[1::2] = [f"<style>{files[name]}</style>" for name in pieces[1::2]]
    return "".join(pieces)


def _data_url(files: Mapping[str, str], name: str) -> str:
    """A module at a data URL has no neighbours, so it imports them by the page's import map."""
    text = _IMPORT.sub(r'\1"table/\2"', files[name])
    return f"data:{_TYPES[Path(name).suffix]};base64,{base64.b64encode(text.encode()).decode()}"


def _pictures(game: Game) -> dict[str, object]:
    """Each once, and by card how it looks with its picture."""
    pictures, urls, cards = Pictures(), dict[str, int](), []
    for face, look in zip(game.rules.faces, looks_of(game.rules), strict=True):
        if not face.is_removed and (url := pictures.of_card(face, look)):
            cards.append([look.name, urls.setdefault(url, len(urls))])
    pictures.check()
    return {"pictures": list(urls), "pictured": cards}


def _parcel(game: Game, invitation: Invitation) -> bytes:
    compiled: dict[str, bytes] = {}
    for players in game.player_counts:
        each = game if players == game.players else game.with_settings(players)
        compiled |= bundle_of(each).for_browser()
    parcel = {
        "main": game.sources.main,
        "files": game.sources.texts,
        "links": game.sources.links,
        "players": game.players,
        "compiled": {key: base64.b64encode(module).decode() for key, module in compiled.items()},
    }
    return json.dumps(parcel | asdict(invitation)).encode()


def _archive(files: Mapping[str, bytes]) -> bytes:
    """Names and lengths on the first line, then the contents."""
    listing = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([listing.encode(), b"\n", *files.values()])


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


def _json(data: object) -> str:
    """Safe inside a <script> element."""
    return json.dumps(data).replace("<", "\\u003c")
