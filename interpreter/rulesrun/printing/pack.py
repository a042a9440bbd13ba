"""Which cards to print: a whole game, or only what its owner lacks who has printed another."""

from __future__ import annotations

from collections import Counter

from attrs import evolve, frozen

from rulesrun.api.game import Game
from rulesrun.api.looks import Look, looks_of
from rulesrun.api.styles import own_css
from rulesrun.printing.pictures import read_pictures
from rulesrun.printing.reference import Entry, Reference, reference_cards, spread
from rulesrun.printing.tokens import Token, tokens_for


@frozen
class Back:
    """As it stands, the back that all decks share, so that they can be shuffled together."""

    label: str = ""
    colour: str = ""
    picture: str = ""


@frozen
class Design:
    """`look.count` is how many to print. `picture` is a data URL, or ""."""

    look: Look
    picture: str
    back: Back = Back()


@frozen
class Pack:
    title: str
    designs: list[Design]
    references: list[Reference]
    # Cards of the earlier game to put aside, as (name, how many).
    taken_out: list[tuple[str, int]]
    tokens: list[Token]
    own_css: str

    @property
    def card_count(self) -> int:
        return sum(design.look.count for design in self.designs)


def whole_pack(game: Game, references: int = 1, with_tokens: bool = False) -> Pack:
    """Raises RulesError if an image or the style sheet can't be used."""
    looks = looks_of(game.rules)
    designs = map(Design, looks, read_pictures(game.rules.faces, looks))
    printed = [design for design in designs if design.look.count]
    tokens = tokens_for(game) if with_tokens else []
    return Pack(game.title, printed, reference_cards(game) * references, [], tokens, own_css(game))


def changed_pack(game: Game, earlier: Game, references: int = 1, with_tokens: bool = False) -> Pack:
    old, new = whole_pack(earlier, 1, with_tokens), whole_pack(game, 1, with_tokens)
    reusable, wanted = _counts(old, earlier), _counts(new, game)
    designs = [
        evolve(design, look=evolve(design.look, count=count - reusable.get(face, 0)))
        for design, (face, count) in zip(new.designs, wanted.items(), strict=True)
        if count > reusable.get(face, 0)
    ]
    taken_out = [
        (design.look.name, count - wanted.get(face, 0))
        for design, (face, count) in zip(old.designs, reusable.items(), strict=True)
        if count > wanted.get(face, 0)
    ]
    cards = [card for card in new.references if card not in old.references] * references
    if taken_out and references:
        cards += spread("Take out", [Entry(name, str(count)) for name, count in taken_out])
    tokens = list((Counter(new.tokens) - Counter(old.tokens)).elements())
    return Pack(game.title, designs, cards, taken_out, tokens, new.own_css)


def _counts(pack: Pack, game: Game) -> dict[Design, int]:
    """By all that shows on a card, but for a colour that the designer did not pick."""
    coloured = {f.name for f in game.rules.faces if f.attributes.keys() & {"colour", "color"}}
    counts = {}
    for design in pack.designs:
        look = design.look
        colour = look.colour if look.name in coloured else ""
        values = () if look.is_plain else look.values
        shown = evolve(look, count=0, deck="", image=None, colour=colour, values=values)
        counts[evolve(design, look=shown)] = look.count
    return counts
