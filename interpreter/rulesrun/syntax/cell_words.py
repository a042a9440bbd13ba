# ruff: noqa: RUF001
"""The words that people, and spreadsheets in their languages, put in a card list. All folded."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(","))


# The likeliest first.
NAME_TITLES = _words(
    """name, card name, cardname, card_name, card-name, names, card title, title, kartenname, nom,
    nombre, nome, naam, namn, navn, nimi, nazwa, název, название, имя, 名前, カード名, 名称, 이름,
    titel, titre, título, titolo, card, cards, karte, carte, carta, kaart"""
)
COUNT_TITLES = _words(
    """count, qty, qty., quantity, copies, amount, card count, deck count, count in deck, in deck,
    # in deck, number in deck, number of copies, no. of copies, # of copies, # copies, num copies,
    num_copies, number of cards, # of cards, how many, anzahl, menge, quantité, qté, exemplaires,
    cantidad, copias, quantidade, qtd, quantità, aantal, antal, ilość, počet, количество, 枚数,
    数量, 수량"""
)
# These title a serial number or a card's face value just as often.
DOUBTFUL_COUNT_TITLES = _words("number, num, no, no., nr, nr., #, n, x, freq, frequency, total")
_FOR_COPIES = _words("count, cnt, qty, qnty, quantity, copies, anzahl")

TRUTHS = {"yes": True, "no": False, "true": True, "false": False}
_TICKS = _words("✓, ✔, ✅, ☑, 🗸, √")
_YES = _words(
    """y, 1, ja, oui, sí, si, sì, sim, tak, ano, да, はい, 是, wahr, vrai, verdadero, verdadeiro,
    vero, waar, sant, sand, sann, tosi, prawda, pravda, igaz, doğru, истина"""
)
_NO = _words(
    """n, 0, nein, non, não, nao, nee, nej, nei, nie, ne, нет, いいえ, 否, falsch, faux, falso,
    onwaar, falskt, falsk, usann, epätosi, fałsz, nepravda, hamis, yanlış, ложь, ✗, ✘, ❌, ☐"""
)
_ANSWERS = TRUTHS | dict.fromkeys((*_YES, *_TICKS), True) | dict.fromkeys(_NO, False)
_CROSSES = ("x", "×")
# Yes and no by their first letters, which could as well be South and North.
_INITIALS = (("j", "n"), ("s", "n"), ("o", "n"), ("t", "f"), ("v", "f"), ("w", "f"))

NONE = _words("-, --, ---, –, —, n/a, n.a.")
NO_NUMBER = (*NONE, "none", "na")
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[.,][0-9]{3})+")
# `#REF!`, `#¿NOMBRE?`, `#N/A`, `Err:502`, the `########` of a narrow column, or the formula itself.
# Spreadsheets write them in capitals, which tells them from a card called `#Winning!`.
FAILED_FORMULA = re.compile(
    r"#(?!.*[a-z])[¡¿]?[^\W\d][\w/. ]*[!?]|#[A-ZН]/[A-ZД]|#NV|#GETTING_DATA|#{6,}"
    r"|(?:Err|Fehler) ?:[0-9]{3}|=[A-Z]+\(.*\)"
)


# A line break inside a cell, in the text of a worksheet, which has a line for each row.
CELL_BREAK = "\u21b5"


class Wrapped(str):
    """A cell's text on one line, which remembers where it was broken."""

    lines: list[str]

    def __new__(cls, text: str) -> Wrapped:
        lines = [" ".join(line.split()) for line in re.split(f"[\n{CELL_BREAK}]", text)]
        wrapped = super().__new__(cls, " ".join(filter(None, lines)))
        wrapped.lines = list(filter(None, lines))
        return wrapped


def hints_at_copies(word: str) -> bool:
    """For a word of a title like `Qty (base game)`, `Print count` or `Quanity`."""
    return bool(difflib.get_close_matches(word, _FOR_COPIES, n=1, cutoff=0.9))


def is_no(word: str) -> bool:
    return _ANSWERS.get(word) is False


def answers_in(cells: Iterable[str], *, or_initials: bool = False) -> dict[str, bool] | None:
    """What each of a column's cells says, if they all say yes or no."""
    # A sign may be followed by the mark that makes it an emoji.
    words = {cell: cell.rstrip("\ufe0f") for cell in cells}
    found = set(words.values())
    known = dict(_ANSWERS)
    # A cross marks a yes, unless ticks do that.
    if found.intersection(_TICKS) or not any(known.get(word) for word in found):
        known |= dict.fromkeys(_CROSSES, found.isdisjoint(_TICKS))
    for yes, no in _INITIALS if or_initials else ():
        if found <= {yes, no}:
            known |= {yes: True, no: False}
    return {cell: known[word] for cell, word in words.items()} if found <= known.keys() else None
