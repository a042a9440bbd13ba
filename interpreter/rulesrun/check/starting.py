"""Works out how many copies of each card there are, and where each starts."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from attrs import define, field

from rulesrun.check.context import Context
from rulesrun.ir.things import Column, Row, Zone
from rulesrun.ir.types import BOX, Type
from rulesrun.ir.values import Constant
from rulesrun.syntax import limits, nodes, tree
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.tree import Name
from rulesrun.syntax.words import fold


@define
class Starting:
    context: Context
    fixed: Callable[[tree.Value], Constant]
    # By face: the zone that takes as many as the table's `count` says.
    _counted_in: dict[int, Zone | Row] = field(factory=dict)

    def add(self, zone: Zone, trait: nodes.StartsWith) -> None:
        owners = self._owners(zone, trait.seat)
        for lot in trait.lots:
            is_whole = isinstance(lot, nodes.WholeLot)
            for face, copies in self._copies(zone, lot).items():
                if zone.row and self._key_for(zone.row, face, lot) != zone.key:
                    continue
                starts = self.context.rules.faces[face].starts
                for number in (zone.base + owner for owner in owners):
                    # Two names may cover one card, which is still there only once.
                    earlier = starts.get(number, 0)
                    starts[number] = max(earlier, copies) if is_whole else earlier + copies
                zone.starts_with.add(face)
        self._check_size(trait.span)

    def finish(self, declarations: Iterable[nodes.Declaration]) -> None:
        """What starts nowhere else is in the box, or if the rules create it, is yet to be made."""
        context, rules = self.context, self.context.rules
        made: dict[int, Span] = {}
        for node in (node for found in declarations for node in tree.walk(found)):
            if isinstance(node, nodes.Create):
                with context.recovering():
                    made[one_face(context, node.card, "Name the one card to create")] = node.span
        for number, face in enumerate(rules.faces):
            placed = sum(face.starts.values())
            is_spent = number in self._counted_in or number in made
            if not is_spent and placed < face.count:
                face.starts[BOX] = face.count - placed
            face.count = sum(face.starts.values()) or face.count
        if made:
            rules.unmade = Zone("stock of tokens", None, rules.next_zone, False, "face up")
            rules.zones.append(rules.unmade)
            for number, span in made.items():
                face = rules.faces[number]
                face.is_token, face.starts[rules.unmade.base] = True, limits.TOKENS
                self._check_size(span)

    def _check_size(self, span: Span) -> None:
        if self.context.rules.card_count > limits.CARDS:
            message = f"With these, the game has more than {limits.CARDS:,} cards."
            hint = f"Use fewer. Each card that is created counts as {limits.TOKENS}."
            raise mistake(message, span, hint)

    def _key_for(self, row: Row, face: int, lot: nodes.Lot) -> int | None:
        card = self.context.rules.faces[face]
        key = row.by_face[face] if row.by_face else None
        if key is None and card.count:
            message = f"Nothing says which `{row.name}` `{card.name}` starts in."
            raise mistake(message, lot.span, "Start it in a plain zone, and deal it out in `play`.")
        return key

    def _owners(self, zone: Zone, seat: Name | None) -> list[int]:
        rules = self.context.rules
        owners = range(rules.players if zone.is_personal else 1)
        if seat is None:
            return list(owners)
        if not zone.is_personal:
            hint = f"Start the line with `each player has`, or leave out `for {seat.text}`."
            raise mistake("A shared zone is not for one player.", seat.span, hint)
        seats = [f"p{number + 1}" for number in range(max(rules.player_counts, default=2))]
        if seat.key not in seats:
            hint = f"The seats are P1 to P{len(seats)}."
            raise mistake(f"There is no seat called `{seat.text}`.", seat.span, hint)
        return [owner for owner in owners if seats[owner] == seat.key]

    def _copies(self, zone: Zone, lot: nodes.Lot) -> dict[int, int]:
        """By face."""
        context, faces = self.context, self.context.rules.faces
        named = sorted(context.card_symbol(lot.card).faces)
        if isinstance(lot, nodes.ListedLot):
            listed = self._list(lot.column)
            return {f: listed[f] for f in named if listed[f] and not faces[f].is_removed}
        if isinstance(lot, nodes.NumberedLot):
            if not lot.of_each:
                hint = f"For that many of every one, write `{lot.count.span.text} of each`"
                named = [one_face(context, lot.card, hint)]
            count = self.fixed(lot.count)
            if count.type is not Type.NUMBER or count.value < 0:
                hint = "Write a number, or an option that is one."
                raise mistake("This is not a number of cards.", lot.count.span, hint)
            return {face: count.value for face in named if not faces[face].is_removed}
        home = zone.row or zone
        for face in named:
            if (other := self._counted_in.setdefault(face, home)) is not home:
                message = f"`{faces[face].name}` already starts in `{other.name}`."
                hint = "Start it in one zone, or say how many start here: starts with 3 of each ..."
                raise mistake(message, lot.span, hint)
        return {face: faces[face].count for face in named}

    def _list(self, name: Name) -> list[int]:
        column = self.context.lookup(name, Column, "column")
        counts = [cell or 0 for cell in column.values]
        if column.type is not Type.NUMBER or min(counts) < 0:
            hint = "Fill it with how many of each card there are. A blank cell is none."
            raise mistake(f"The `{name.text}` column is not numbers of cards.", name.span, hint)
        for face in self.context.rules.faces:
            face.attributes.pop(name.key, None)
        return counts


def one_face(context: Context, name: Name, hint: str) -> int:
    symbol, faces = context.card_symbol(name), context.rules.faces
    own = [face for face in symbol.faces if faces[face].key == fold(symbol.name)]
    if not own and len(symbol.faces) > 1:
        example = faces[min(symbol.faces)].name
        message = f"`{name.text}` is a kind of card, not one card such as `{example}`."
        raise mistake(message, name.span, f"{hint}.")
    return min(own or symbol.faces)
