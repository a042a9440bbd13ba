"""Which cards to print: a whole game, or only what its owner lacks who has printed another."""

from __future__ import annotations

from collections import Counter

from attrs import evolve, frozen

from rulesrun.api.game import Game
from rulesrun.api.looks import Look, looks_of
from rulesrun.api.pictures import Back, Pictures
from rulesrun.api.styles import own_css
from rulesrun.printing.reference import Entry, Reference, reference_cards, spread
from rulesrun.printing.tokens import Token, tokens_for
from rulesrun.syntax import nodes


@frozen
class Extras:
    """What is wanted besides the cards' fronts."""

    references: int = 1
    backs: bool = False
    tokens: bool = False


@frozen
class Design:
    """`look.count` is how many to print. `picture` is a data URL, or ""."""

    look: Look
    picture: str
    back: Back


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


def whole_pack(game: Game, extras: Extras) -> Pack:
    """Raises RulesError if an image, a back or the style sheet can't be used."""
    pictures = Pictures()
    decks = (d for d in game.merged.declarations.values() if isinstance(d, nodes.Deck))
    backs = {deck.name.text: pictures.back_of(deck) if extras.backs else Back() for deck in decks}
    designs = [
        Design(look, pictures.of_card(face, look), backs[look.deck])
        for face, look in zip(game.rules.faces, looks_of(game.rules), strict=True)
        if look.count
    ]
    pictures.check()
    references = reference_cards(game) * extras.references
    tokens = tokens_for(game) if extras.tokens else []
    return Pack(game.title, designs, references, [], tokens, own_css(game))


def changed_pack(game: Game, earlier: Game, extras: Extras) -> Pack:
    old, new = (whole_pack(each, evolve(extras, references=1)) for each in (earlier, game))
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
    cards = [card for card in new.references if card not in old.references] * extras.references
    if taken_out and extras.references:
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
