"""A designer's own style sheet."""

import base64

import pytest

COIN = "cards Goods\n  | name |\n  | Coin |\n"


def test_a_variant_adds_to_the_style_of_its_base(command, game_with, write):
    game_with(COIN, "base/game.rules")
    write("base/art/my font.woff2", b"letters")
    write("base/game.cards.css", "@font-face { src: URL('art/my%20font.woff2') } /* secret */")
    write("mine.rules", 'extends "base/game"\n')
    write("Mine.Cards.css", '.card::after { content: "é</style><script>" }'.encode("utf-16"))
    status, page, _ = command("mine", "-o", "-")
    font = "data:font/woff2;base64," + base64.b64encode(b"letters").decode()
    assert status == 0 and page.index(".token {") < page.index(font) < page.index('content: "é')
    assert page.count("</style>") == 1 and "secret" not in page


@pytest.mark.parametrize(
    ("css", "message"),
    [
        ("a { background: url(https://example.test/a.png) }", "is on the internet"),
        ('a { background: image-set("../outside.png" 1x) }', "inside the folder"),
        (r"a { background: \75rl(../outside.png) }", "inside the folder"),
        ("a { background: url(link.png) }", "inside the folder"),
        ("a { background: url(game.rules) }", "must end in"),
        ("a { background: url(missing.png) }", "can't be found"),
        ('@import "other.css";', "can't import"),
        ("a { color: red }} b { color: blue }", "can't read the style sheet"),
    ],
)
def test_it_reaches_only_its_own_pictures_and_fonts(command, game_with, write, css, message):
    folder = game_with(COIN, "game/game.rules").parent
    (folder / "link.png").symlink_to(write("outside.png", b"private").resolve())
    write("game/game.cards.css", f"\n{css}")
    status, _, err = command("game/game.rules")
    assert status == 1 and message in err and "game.cards.css:2" in err
