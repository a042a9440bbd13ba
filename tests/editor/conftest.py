"""A real client, talking to `rulesrun lsp` over its standard input and output."""

import asyncio
import re
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

FILES = {
    "lib/drawing.rules": """\
# Everyone's own cards.
each player has zone hand: seen by owner

phase Refill
  draw a card from the deck into my hand
""",
    "feast.rules": """\
game "Feast"
players 2
use "lib/drawing"

cards Food, played from my hand to the box
  | symbol | name     | count | value | course |
  | 🥩     | Filé     | 6     | 3     | Meat   |
  | 🧀     | Pão Doce | 6     | 1     | Side   |
  | 🍗     | Wing     | 6     | 2     | Meat   |

combos Menu
  | name  | worth       | needs             |
  | Lunch | total value | 2 Wing + Pão Doce |

zone deck: hidden, starts with Food
each player has zone plate: face up

define meal of p = best Menu in p's plate

action Wing
  Refill

action Eat
  choose a dish from my hand
  move the dish to my plate
  say "🥩é {dish} makes {my meal}"

phase Snack
  may choose a Filé from my hand into my plate
  let dish = count of Wings in my plate
  say "{dish}"

play
  shuffle the deck
  each player in turn
    Refill
    take 1 action: Eat or play Meat
    Snack

score: total value of my plate
winner: highest score
""",
    "feast.test.rules": """\
test "Eating"
  given 2 players
    P1's hand: "Pão Doce", Filé
    P1's plate: 2 Wings
  P1: Eat "Pão Doce"
  expect P1's plate has "Pão Doce"
  expect P1 hears "Lunch"
""",
    "big.rules": """\
extends "feast"

change cards Food
  | name     | value |
  | Pão Doce | 5     |
""",
}


class Editor:
    """Files are named from the workspace's root. Columns are UTF-16 units, as in VS Code."""

    def __init__(self, root):
        self.root, self.buffers, self._version = root, {}, 0
        self._published = {}
        self._loop = asyncio.new_event_loop()
        self.client = LanguageClient("tests", "1")
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._published.update({params.uri: params})
        )
        self.wait(self.client.start_io(sys.executable, "-m", "rulesrun", "lsp"))
        params = types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri())
        self.wait(self.client.initialize_async(params))
        self.client.initialized(types.InitializedParams())

    def wait(self, call):
        return self._loop.run_until_complete(asyncio.wait_for(call, 60))

    def stop(self):
        self.wait(self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop())
        self._loop.close()

    def file(self, name):
        return types.TextDocumentIdentifier(name if ":" in name else (self.root / name).as_uri())

    def name(self, uri):
        return uri.removeprefix(self.root.as_uri() + "/")

    def text(self, name):
        return self.buffers[name] if name in self.buffers else FILES[name]

    def type(self, name, text):
        uri = self.file(name).uri
        self._version += 1
        if name in self.buffers:
            file = types.VersionedTextDocumentIdentifier(uri=uri, version=self._version)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, [change]))
        else:
            item = types.TextDocumentItem(uri, "rules", self._version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.buffers[name] = text

    def close_all(self):
        for name in self.buffers:
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.file(name)))
        self.buffers.clear()

    def diagnostics(self, name, text=None):
        self.type(name, self.text(name) if text is None else text)
        uri = self.file(name).uri

        async def published():
            while uri not in self._published or self._published[uri].version != self._version:
                await asyncio.sleep(0.01)
            return list(self._published[uri].diagnostics)

        return self.wait(published())

    def at(self, name, marked):
        """The file and position of the ‸ in a piece of its text."""
        text = self.text(name)
        self.type(name, text)
        before = text[: text.index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        position = types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        return {"text_document": self.file(name), "position": position}

    def ask(self, request, params):
        return self.wait(getattr(self.client, f"text_document_{request}_async")(params))

    def _offset(self, text, position):
        lines = re.split("(?<=\n)", text)
        start = lines[position.line].encode("utf-16-le")[: position.character * 2]
        return len("".join(lines[: position.line]) + start.decode("utf-16-le"))

    def covered(self, name, range):
        text = self.text(name)
        return text[self._offset(text, range.start) : self._offset(text, range.end)]

    def edited(self, name, edits):
        text = self.text(name)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = (self._offset(text, end) for end in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text


@pytest.fixture(scope="session")
def _running_editor(tmp_path_factory):
    root = tmp_path_factory.mktemp("my café")
    (root / "lib").mkdir()
    for name, text in FILES.items():
        (root / name).write_text(text, "utf-8")
    editor = Editor(root)
    yield editor
    editor.stop()


@pytest.fixture
def editor(_running_editor):
    yield _running_editor
    _running_editor.close_all()
