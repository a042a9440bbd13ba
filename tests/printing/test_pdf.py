"""The PDF, as a PDF reader sees it."""

import http.server
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from rulesrun.api.game import load
from rulesrun.api.pictures import Back
from rulesrun.cli.documents import check_destination
from rulesrun.printing import browser
from rulesrun.printing.pack import Extras, changed_pack, whole_pack
from rulesrun.printing.sizes import CARD_SIZES, PAPERS, Grid
from rulesrun.printing.tokens import tokens_for

MM = 25.4 / 72
COIN = "cards Goods\n  | name |\n  | Coin |\n"
WORLD = f"""
cards Things
  | name     | cost | power | symbol | colour | image   | text                 |
  | Łódź     | 3    | 2     | 🍮     | red    |         | Crème brûlée.        |
  | 竜の巻物 | 2    | 1     | WORDS  | red    |         | 竜の巻物。           |
  | דרקון    | 5    | 4     |        | red    |         | קח קלף!              |
  | Broken   |      |       |        | red    | bad.png | \U00017000           |
  | Wordy    | 10   | 1     |        | red    |         | {"Draw one. " * 130} |
"""


def letters_of(page):
    """Each with its left, top, right and bottom, in mm from the page's top left."""
    text, height = page.get_textpage(), page.get_height()
    for at in range(text.count_chars()):
        left, bottom, right, top = text.get_charbox(at)
        if (letter := text.get_text_range(at, 1)).strip():
            yield letter, (left * MM, (height - top) * MM, right * MM, (height - bottom) * MM)


def colour_at(page, x, y):
    return page.render(scale=2 / (72 / 25.4)).to_pil().getpixel((2 * x, 2 * y))[:3]


def test_every_alphabet_is_drawn_inside_the_safe_area_and_flaws_are_named(
    command, game_with, write, chrome
):
    game_with(WORLD)
    write("bad.png", b"\x89PNG and no more")
    status, _, err = command("game", "-o", "cards.pdf", "--paper", "letter", "--no-backs")
    assert status == 0
    assert "too small to read, or don't fit, on: Wordy." in err and "blank, on: Broken." in err
    (page,) = pypdfium2.PdfDocument("cards.pdf")
    assert page.get_size() == (612, 792)
    text = page.get_textpage().get_text_range()
    assert "Łódź" in text and "Crème brûlée." in text
    for letter in "Ł竜🍮ק\U00017000":
        has_font = bool(subprocess.check_output(["fc-list", f":charset={ord(letter):x}"]))
        assert (letter in text and letter not in err) if has_font else letter in err
    assert " ".join(text.split()).count("Draw one.") == 130

    left, top = (215.9 - 3 * 63) / 2, (279.4 - 3 * 88) / 2
    on_cards = [(letter, box) for letter, box in letters_of(page) if box[0] < left + 3 * 63]
    for letter, (x1, y1, x2, y2) in on_cards:
        assert all(3 <= (x - left) % 63 <= 60 for x in (x1, x2)), letter
        assert all(3 <= (y - top) % 88 <= 85 for y in (y1, y2)), letter
    # Hebrew ends on the left, and its exclamation mark with it.
    lefts = {letter: box[0] for letter, box in on_cards}
    assert lefts["!"] < lefts["ף"] < lefts["ח"]


def test_a_back_lies_behind_its_front_the_same_way_up(command, game_with, write, chrome):
    game_with("""
        cards Goods, back "top.png"
          | name | colour  |
          | Coin | #c00000 |
        counter pot = 0
    """)
    top_is_blue = Image.new("RGB", (20, 20), "yellow")
    top_is_blue.paste("blue", (0, 0, 20, 10))
    top_is_blue.save("top.png")
    status, out, _ = command("game", "-o", "cards.pdf", "--bleed")
    assert status == 0 and "1 card and 5 tokens on 2 sheets" in out
    front, back, tokens, _ = pypdfium2.PdfDocument("cards.pdf")
    assert [side * MM for side in front.get_size()] == pytest.approx([210, 297], abs=0.3)
    # Eight fit on their sides. With its bleed, the first covers 11 to 105 by 10.5 to 79.5 mm.
    assert colour_at(front, 104, 11) == colour_at(front, 104, 78) == (192, 0, 0)
    assert colour_at(front, 106, 12) == colour_at(back, 104, 12) == (255, 255, 255)
    assert colour_at(back, 210 - 104, 12) == (0, 0, 255)
    assert colour_at(back, 210 - 12, 78) == (255, 255, 0)
    assert "".join(letter for letter, _ in letters_of(tokens)).startswith("pot1" * 4 + "pot5")

    check_destination(Path("cards.pdf"), "print", may_be_pdf=True)
    annotated = Path("cards.pdf").read_bytes() + b"9 0 obj <<>> endobj\nstartxref\n9\n%%EOF\n"
    for mine in (annotated, b"%PDF-1.4 my own"):
        write("cards.pdf", mine)
        assert command("game", "-o", "cards.pdf")[0] == 2
        assert Path("cards.pdf").read_bytes() == mine


def test_a_variant_can_change_a_back_and_other_decks_keep_the_shared_one(game_with, write):
    game_with(COIN + 'cards Events, back "Dark Green"\n  | name | back |\n  | Back | yes |\n')
    write("red.rules", 'extends "game"\nchange cards Events, back "#f00"\n')
    game, red, extras = load("game.rules"), load("red.rules"), Extras(backs=True)
    backs = [design.back for design in whole_pack(game, extras).designs]
    assert backs == [Back(), Back("Events", "darkgreen")]
    assert [d.back for d in changed_pack(red, game, extras).designs] == [Back("Events", "#f00")]
    assert changed_pack(red, game, Extras()).designs == []


@pytest.mark.parametrize(
    ("back", "words"),
    [("gren", "neither a colour nor"), ("../a.png", "inside the folder"), ("a.png", "be found")],
)
def test_a_back_that_cannot_be_used_is_an_error(command, game_with, back, words):
    game_with(COIN.replace("Goods", f'Goods, back "{back}"'))
    status, _, err = command("game", "-o", "cards.pdf")
    assert status == 1 and words in err and "game.rules:1" in err


def test_a_page_can_neither_fetch_nor_read_a_file(write, chrome):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    Image.new("RGB", (5, 5)).save("private.png")
    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server, browser.opened_tab() as tab:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        addresses = [
            f"http://127.0.0.1:{server.server_port}/",
            Path("private.png").resolve().as_uri(),
        ]
        tab.show("".join(f'<img src="{address}">' for address in addresses))
        widths = tab.run("[...document.images].map((image) => image.naturalWidth)")
        server.shutdown()
    assert (asked, widths) == ([], [0, 0])


@pytest.mark.parametrize(
    ("paper", "size", "bleed", "count"),
    [
        ("A4", "poker", 0, 9),
        ("Letter", "poker", 0, 9),
        ("A4", "poker", 3, 8),
        ("Letter", "poker", 3, 6),
        ("A4", "mini", 0, 18),
        ("Letter", "jumbo", 6, 2),
    ],
)
def test_how_many_fit_a_sheet(paper, size, bleed, count):
    assert Grid.fullest(PAPERS[paper], CARD_SIZES[size].on_paper, bleed).capacity == count


def test_tokens_cover_the_counters_for_the_most_players(write):
    write(
        "game.rules",
        """\
        players 2 to 3
        names Lights = Red, Green
        each player has counter coins = 12
        each player has counter light = Red
        each player has counter safe = no
        counter first = nobody
        counter debt = 0
        counter workings = 0, not shown
        play
          set each player's light to Green
          subtract 1 from the debt
        winners: everyone
        """,
    )
    tokens = Counter((token.counter, token.value) for token in tokens_for(load("game.rules")))
    assert tokens == {
        **{("coins", "1"): 12, ("coins", "5"): 3, ("coins", "10"): 6},
        **{("light", "Red"): 3, ("light", "Green"): 3, ("safe", ""): 3, ("first", ""): 1},
        **{("debt", "1"): 4, ("debt", "5"): 1, ("debt", "minus"): 1},
    }


@pytest.mark.parametrize(
    ("platform", "variable", "path"),
    [
        ("win32", "PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
        ("win32", "LOCALAPPDATA", "Google/Chrome/Application/chrome.exe"),
        ("darwin", "HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("linux", "PATH", "chromium-browser"),
    ],
)
def test_the_browser_is_found_where_it_installs_itself(
    write, monkeypatch, platform, variable, path
):
    program = write(path, "").resolve()
    program.chmod(0o755)
    monkeypatch.setenv("PATH", "nowhere")
    monkeypatch.setenv(variable, str(Path.cwd()))
    monkeypatch.setattr(browser, "sys", type("sys", (), {"platform": platform}))
    assert browser.find_browser() == str(program)


def test_a_missing_or_broken_browser_is_explained(command, game_with, monkeypatch):
    game_with(COIN)
    monkeypatch.setenv("PATH", "nowhere")
    status, _, err = command("game", "-o", "cards.pdf")
    assert status == 2 and "need Chrome, Edge or Chromium" in err and err.strip().count("\n") == 0
    monkeypatch.setenv("RULESRUN_BROWSER", sys.executable)
    status, _, err = command("game", "-o", "cards.pdf")
    assert status == 2 and "did not start" in err and not Path("cards.pdf").exists()


@pytest.mark.parametrize("flags", ["--size 5x7", "--size huge", "--bleed 9", "--paper A3"])
def test_a_size_that_cannot_be_printed_is_refused(command, capsys, flags):
    with pytest.raises(SystemExit):
        command("beef", "-o", "cards.pdf", *flags.split())
    assert f"{flags.split()[1]!r} is not" in capsys.readouterr().err


def test_a_web_page_has_no_bleed(command):
    status, _, err = command("beef", "--bleed")
    assert status == 2 and "--out cards.pdf" in err
