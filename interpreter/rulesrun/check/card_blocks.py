"""Sorts out the lines of `card` and `every` blocks: effects, reactions, and rules that stand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeGuard

from attrs import define, field, frozen

from rulesrun.check.context import Context, already_reported
from rulesrun.check.starting import one_face
from rulesrun.ir.things import Zone
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Node, Value, walk
from rulesrun.syntax.words import as_written, fold

Steps = tuple[nodes.Step, ...]
# The zones that a card leaves and enters when it is played.
Route = tuple[Zone, Zone]
Lasting = nodes.Response | nodes.Whenever | nodes.Standing


@define(eq=False)
class CardBlock:
    name: Name
    faces: frozenset[int]
    is_for_a_kind: bool
    steps: Steps = ()
    reactions: list[nodes.OwnReaction] = field(factory=list)
    route: Route | None = None
    # Whether it has a `while`, which is reason enough to play a card.
    has_effects_in_play: bool = False


@frozen(eq=False)
class Placed:
    """A rule, with the block that it stands in and the tests of each `while` around it."""

    line: Lasting
    block: CardBlock | None = None
    tests: tuple[Value, ...] = ()

    def titled(self, wording: str) -> str:
        return f"{self.block.name.text}: {wording}" if self.block else wording


@define
class CardBlocks:
    _context: Context
    _zone: Callable[[Value], Zone]
    # In file order, those at the left margin too.
    rules: list[Placed] = field(factory=list)
    _blocks: dict[int, list[CardBlock]] = field(factory=dict)
    _deck_routes: dict[str, Route] = field(factory=dict)

    def read(self, declarations: Iterable[nodes.Declaration]) -> None:
        for found in declarations:
            with self._context.recovering(found.name if isinstance(found, nodes.Deck) else None):
                if isinstance(found, nodes.Deck):
                    for trait in found.traits:
                        if isinstance(trait, nodes.PlayedFrom):
                            self._deck_routes[found.name.key] = self._route(trait)
                elif isinstance(found, nodes.CardRules):
                    self._read_block(found)
                elif isinstance(found, nodes.While | Lasting):
                    self._place(found, None, ())

    def own_route(self, face: int) -> Route | None:
        """The one that its blocks give. The block for the fewest cards has the last word."""
        blocks = [block for block in self._blocks.get(face, ()) if block.route]
        blocks.sort(key=lambda block: (-len(block.faces), not block.is_for_a_kind))
        return blocks[-1].route if blocks else None

    def route(self, face: int) -> Route | None:
        deck = fold(self._context.rules.faces[face].deck)
        return self.own_route(face) or self._deck_routes.get(deck)

    def played_with(self, name: Name) -> int | None:
        """The card that an action or a reaction of this name is played with."""
        symbol, faces = self._context.symbols.get(name.key), self._context.rules.faces
        named = (face for face in (symbol.faces if symbol else ()) if faces[face].key == name.key)
        return next((face for face in named if self.route(face)), None)

    def shared_lines(self, face: int, kind: str) -> list[Steps]:
        """What its kinds put before a card's own action, or before its reaction."""
        parts = [block.steps for block in self._blocks.get(face, ()) if block.is_for_a_kind]
        if kind == "action":
            return parts
        return [tuple(line for line in _flat(part) if _binds_a_reaction(line)) for part in parts]

    def routines(self) -> Iterator[nodes.Routine]:
        """Each card's action and reaction, as if they were declared under its name."""
        for face in sorted(self._blocks):
            found: list[nodes.Routine] = []
            with self._context.recovering():
                found = self._routines_of(face)
            yield from found

    def _routines_of(self, number: int) -> list[nodes.Routine]:
        context, blocks = self._context, self._blocks[number]
        face = context.rules.faces[number]
        own = next((block for block in blocks if not block.is_for_a_kind), None)
        name = own.name if own else Name(face.span, face.name)
        reactions = [reaction for block in blocks for reaction in block.reactions]
        if reactions[1:]:
            message = f"`{face.name}` already has a reaction, at {reactions[0].span}."
            raise mistake(message, reactions[1].span, "Join them: reaction to Attack or Steal")
        declared = context.routines.get(face.key)
        kind = declared.kind if declared and declared.face == number else ""
        shared = [line for part in self.shared_lines(number, "action") for line in _flat(part)]
        if reactions or kind == "reaction":
            is_played = not all(isinstance(line, nodes.Heading) for line in shared)
        else:
            lasts = any(block.has_effects_in_play for block in blocks) and self.route(number)
            is_played = bool(shared or self.own_route(number) or lasts)
        found: list[nodes.Routine] = []
        if (own and own.steps) or (is_played and kind != "action"):
            found.append(nodes.Action(name.span, name, None, body=own.steps if own else ()))
        for line in reactions:
            body = (nodes.ReactsTo(line.span, line.menu, line.test), *line.body)
            at = line.span if own and line in own.reactions else face.span
            found.append(nodes.Reaction(at, Name(at, face.name), None, body=body))
        if found and not self.route(number):
            if any(isinstance(line, nodes.Unread) for block in blocks for line in block.steps):
                already_reported()
            hint = (
                f"End the line `cards {as_written(face.deck)}` with `, played from my hand to "
                "ZONE`, or put those words in this block."
            )
            message = "Nothing says where this is played from, and where it then goes."
            raise mistake(message, (own or blocks[0]).name.span, hint)
        return found

    def _route(self, line: nodes.PlayedFrom) -> Route:
        return self._zone(line.source), self._zone(line.destination)

    def _read_block(self, declaration: nodes.CardRules) -> None:
        context, name = self._context, declaration.name
        is_for_a_kind = isinstance(declaration, nodes.EveryCard)
        if is_for_a_kind:
            faces = faces_of_kind(context, name)
        else:
            faces = frozenset([one_face(context, name, "For all of them, start with `every`")])
        block = CardBlock(name, faces, is_for_a_kind, _steps_among(declaration.body))
        for face in faces:
            self._blocks.setdefault(face, []).append(block)
        for line in _flat(declaration.body):
            with context.recovering():
                if isinstance(line, nodes.PlayedFrom):
                    block.route = self._route(line)
                elif isinstance(line, nodes.OwnReaction):
                    block.reactions.append(line)
                elif not isinstance(line, nodes.Step):
                    block.has_effects_in_play |= isinstance(line, nodes.While)
                    self._place(line, block, ())
                if is_for_a_kind and not isinstance(line, nodes.While | Lasting):
                    _refuse_own_words(line)

    def _place(self, line: Node, block: CardBlock | None, tests: tuple[Value, ...]) -> None:
        if isinstance(line, nodes.While):
            for inner in _flat(line.body):
                with self._context.recovering():
                    self._place(inner, block, (*tests, line.test))
        elif isinstance(line, Lasting):
            self.rules.append(Placed(line, block, tests))
        elif isinstance(line, nodes.OwnReaction | nodes.PlayedFrom):
            hint = "Put it straight under the card. A card is played, and reacts, from a hand."
            raise mistake("This line can't go under `while`.", line.span, hint)
        elif not isinstance(line, nodes.Unread):
            hint = (
                "Under it go lines like `my Creatures get +1 attack` or `when my turn starts: ...`."
                " To do something again and again, write `repeat until` or `whenever`."
            )
            raise mistake("`while` holds what lasts, and this is a step.", line.span, hint)


def faces_of_kind(context: Context, name: Name) -> frozenset[int]:
    if name.key in ("card", "cards"):
        return frozenset(range(len(context.rules.faces)))
    return frozenset(context.card_symbol(name).faces)


def _flat(lines: Iterable[Node]) -> Iterator[Node]:
    for line in lines:
        yield from _flat(line.body) if isinstance(line, nodes.EarlierLines) else [line]


def _steps_among(lines: Iterable[Node]) -> Steps:
    """A card's `text` has gone into its row."""
    steps: list[nodes.Step] = []
    for line in lines:
        if isinstance(line, nodes.EarlierLines):
            steps += [replace(line, body=body)] if (body := _steps_among(line.body)) else []
        elif isinstance(line, nodes.Step) and not isinstance(line, nodes.Description):
            steps.append(line)
    return tuple(steps)


def _binds_a_reaction(line: Node) -> TypeGuard[nodes.Heading]:
    is_paid = isinstance(line, nodes.Costs) and line.counter is not None
    return is_paid or isinstance(line, nodes.OnlyIf | nodes.CountsAs | nodes.NoReactions)


def _refuse_own_words(line: Node) -> None:
    """Each of these is kept once, for one card."""
    if isinstance(line, nodes.Description):
        raise mistake("Each card has its own text.", line.span, "Put it with the card.")
    for prompt in (part for part in walk(line) if isinstance(part, nodes.Prompt)):
        if any("{" in text.value for text in prompt.prose.texts):
            message = "A prompt for a whole kind of card can't show values."
            raise mistake(message, prompt.span, "Leave them out, or ask in a `phase`.")
