"""Files that go past each limit, with words that the refusal must contain."""

START = """players 2
cards Goods
  | name | count | value |
  | Coin | {copies} | 1 |
zone deck: hidden, starts with Goods
zone pile: face up
counter pot = 0
winners: everyone
"""


def game(rules, copies=10):
    return {"game.rules": START.format(copies=copies) + rules}


def play(*lines, copies=10, more=""):
    return game("play\n" + "".join(f"  {line}\n" for line in lines) + more, copies)


def _many_faces():
    rows = "".join(f"  | C{n} | {n} |\n" for n in range(60))
    return (
        f"players 2\ncards Goods\n  | name | value |\n{rows}zone deck: face up, starts with Goods\n"
        "combos Any\n  | name | worth | needs |\n  | Lot | 1 per card | at least 1 cards |\n"
        "counter pot = 0\nwinners: everyone\nplay\n  set pot to best Any in deck\n"
    )


def _doubling_definitions():
    return "".join(f"define d{n + 1} = d{n} + d{n}\n" for n in range(35)) + "define d0 = pot\n"


CASES = {
    "file size": (game("#" * 1_100_000), "larger than 1,000,000 bytes"),
    "lines": (game("play\n" + "  add 1 to pot\n" * 60_000), "more than 10,000 lines"),
    "table rows": (game("cards More\n  | name |\n" + "  | a |\n" * 90_000), "table rows"),
    "columns": (game("cards More\n  " + "| a " * 200_000), "columns"),
    "long line": (play("set pot to " + "1 + " * 200_000 + "1"), "more than 300 words"),
    "carried-on line": (play("set pot to 1", *["  + 1"] * 9_000), "more than 300 words"),
    "blocks": (play(*(" " * n + "if yes" for n in range(900))), "more than 16 blocks"),
    "inline blocks": (play("if yes: " * 90 + "do nothing"), "too many blocks"),
    "brackets": (play("set pot to " + "(" * 140 + "1" + ")" * 140), "levels deep"),
    "nots": (play("if " + "not " * 290 + "yes: do nothing"), "deep"),
    "otherwise chain": (
        play("if no: end game", *["otherwise if no: end game"] * 3000),
        "branches",
    ),
    "many mistakes": (game("deal deal deal deal deal deal\n" * 9_000), "didn't expect"),
    "includes": (
        {"game.rules": 'use "f0"\n'} | {f"f{n}.rules": f'use "f{n + 1}"\n' for n in range(80)},
        "more than 50 files",
    ),
    "cycle": ({"game.rules": 'use "other"\n', "other.rules": 'use "game"\n'}, "including itself"),
    "cards": (play("do nothing", copies=999_999_999), "more than 5,000 cards"),
    "crossed tables": (
        game(
            'cards More, named "{a} {b}"\n  | a |\n'
            + "  | x |\n" * 3000
            + "  in each\n  | b |\n"
            + "  | y |\n" * 3000
        ),
        "more than 5,000 rows",
    ),
    "zones": (game("".join(f"zone z{n}: hidden\n" for n in range(3000))), "more than 200 zones"),
    "doubling variants": (
        play("do nothing", more="change play\n  as before\n  as before\n" * 40),
        "too long",
    ),
    "players": ({"game.rules": "players 2 to 999999\n"}, "1 to 20 players"),
    "written number": (play("set pot to " + "9" * 100_000), "too large"),
    "growing number": (play("set pot to 2", "repeat 99 times: set pot to pot * pot"), "grew past"),
    "doubling number": (play("let n = 1", "repeat 99 times: add n to n"), "grew past"),
    "range": (play("for each n from 1 to 999999999: do nothing"), "more than 10,000 numbers"),
    "definitions": (play("set pot to d35", more=_doubling_definitions()), "too many others"),
    "endless loop": (play("repeat until no: do nothing"), "without asking anyone"),
    "endless turns": (play("take turns: do nothing"), "without asking anyone"),
    "endless long loop": (
        play("repeat until no", *["  set pot to pot + 1 - 1"] * 500),
        "without asking",
    ),
    "endless shuffling": (play("repeat until no: shuffle deck", copies=5000), "without asking"),
    "endless moving": (
        play("repeat until no", "  move deck to pile", "  move pile to deck", copies=5000),
        "without asking",
    ),
    "endless single moves": (
        play("repeat until no", "  move top of deck to pile", "  move pile to deck", copies=5000),
        "without asking",
    ),
    "endless talk": (play('repeat until no: say "{deck}"', copies=5000), "without asking"),
    "endless chatter": (play('repeat until no: say "{pot}"'), "without asking"),
    "endless huddles": (play("repeat until no: each player at once: do nothing"), "without asking"),
    "nested selections": (
        play(
            "set pot to count of deck where (deck has a card where (deck has a card where no))",
            copies=5000,
        ),
        "without asking",
    ),
    "recursion": (play("Again", more="phase Again\n  Again\n"), "`Again`"),
    "combo search": ({"game.rules": _many_faces()}, "Any"),
}


def spell_game(effects, reactions):
    """Each card has its own rules, and each reaction answers every card."""
    spells = "".join(
        f"  | Spell{n} | 1 | {n % 9 + 1} | K{n % 10} | Deal {n % 9 + 1} damage to a rival. |\n"
        for n in range(effects)
    )
    foils = "".join(f"  | Foil{n} | 1 |\n" for n in range(reactions))
    actions = "".join(
        f"action Spell{n}\n  choose a victim from the other players\n"
        f"  subtract {n + 1} from the victim's life\n"
        for n in range(effects)
    )
    answers = "".join(
        f"reaction Foil{n}\n  to Spells or Foils if its player is not me\n  cancel it\n"
        for n in range(reactions)
    )
    return f"""\
players 2 to 20, usually 4
cards Spells, played from my hand to the discards
  | name | count | power | kind | text |
{spells}cards Foils, played from my hand to the discards
  | name | count |
{foils}zone deck: hidden, starts with Spells and Foils, refills from discards
zone discards: face up
each player has zone hand: seen by owner
each player has counter life = 0
play
  shuffle the deck
  deal 5 cards from the deck to each player's hand
  take turns, until turn-number is 100
    may play Spells
    draw a card from the deck into my hand
score: my life
winner: highest score
{actions}{answers}"""
