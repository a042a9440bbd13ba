"""The goal and the course of a game, retold from its rules for want of the designer's own words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rulesrun.check.merge import Merged
from rulesrun.ir.rules import Rules
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Node, wording_of
from rulesrun.wording.plain import retold, spaced
from rulesrun.wording.words import listing, sentence

_DEEPEST = 6
_MOST_STEPS = 40


class Step(NamedTuple):
    text: str
    # How far it is indented under the steps before it.
    depth: int = 0


def goal(merged: Merged, rules: Rules) -> str:
    told = []
    for winner in merged.of_kind(nodes.WinnerRanking):
        first, *ties = (
            f"the {one.extreme.words} {retold(one.key.span, rules).removeprefix('the ')}"
            for one in winner.rankings
        )
        told.append(f"{first} wins" if first.endswith("est score") else f"win with {first}")
        told += [f"a tie goes to {', then '.join(ties)}"] * bool(ties)
    for winners in merged.of_kind(nodes.WinnerList):
        told.append(f"the game is won by {retold(winners.value.span, rules)}")
    for score in merged.of_kind(nodes.Score):
        if wording_of(score.value) != "my score":
            told.insert(1, f"your score is {retold(score.value.span, rules)}")
    return " ".join(sentence(f"{words}.") for words in told)


def course(merged: Merged, rules: Rules) -> list[Step]:
    """What players do and are dealt. Bookkeeping is left out."""
    play = merged.of_kind(nodes.Play)[0]
    told = list(islice(_Teller(merged, rules).steps(play.body, 0), _MOST_STEPS))
    for last in merged.of_kind(nodes.FinalRound):
        told.append(Step(f"when {retold(last.test.span, rules)}, everyone has one more turn."))
    for end in merged.of_kind(nodes.Ending):
        told.append(Step(f"the game ends when {retold(end.test.span, rules)}."))
    return [Step(sentence(step.text), step.depth) for step in told]


class _Teller:
    def __init__(self, merged: Merged, rules: Rules) -> None:
        self._rules = rules
        self._phases = {phase.name.key: phase for phase in merged.of_kind(nodes.Phase)}
        # Each phase is spelt out once.
        self._told: set[str] = set()

    def steps(self, lines: Iterable[nodes.Step], depth: int) -> Iterator[Step]:
        for line in lines if depth < _DEEPEST else ():
            yield from self._line(line, depth)

    def _line(self, line: nodes.Step, depth: int) -> list[Step]:
        match line:
            case nodes.Call(menu=[nodes.ByName(name=name)]) if name.key in self._phases:
                body = () if name.key in self._told else self._phases[name.key].body
                self._told.add(name.key)
                return self._under(name.text, body, depth, ": ") or [Step(f"{name.text}.", depth)]
            case nodes.Call():
                names = [self._words(item) for item in line.menu]
                return [Step("choose " * bool(names[1:]) + listing(names, "or") + ".", depth)]
            case nodes.May():
                return [Step(f"you may {self._words(line.step)}.", depth)]
            case (
                nodes.Choose()
                | nodes.Taking()
                | nodes.Pass()
                | nodes.TakeActions()
                | nodes.TakeAny()
            ):
                return [Step(self._words(line) + ".", depth)]
            case nodes.If():
                told = self._under(f"if {self._words(line.test)}", line.body, depth)
                head = "otherwise" if told else f"unless {self._words(line.test)}"
                return told + self._under(head, line.otherwise, depth)
        body = getattr(line, "body", ())
        head = self._head(line)
        return self._under(head, body, depth) if head else list(self.steps(body, depth))

    def _under(
        self, head: str, body: Iterable[nodes.Step], depth: int, joint: str = ", "
    ) -> list[Step]:
        inner = list(self.steps(body, depth + 1))
        if len(inner) == 1:
            return [Step(head + joint + inner[0].text, depth)]
        return [Step(f"{head}:", depth), *inner] if inner else []

    def _head(self, line: nodes.Step) -> str:
        match line:
            case nodes.Turns():
                until = f" until {self._words(line.until)}" if line.until else ""
                return f"take turns{until}. On your turn"
            case nodes.AtOnce():
                return "the others at once" if line.other else "everyone at once"
            case nodes.InTurn():
                return "the others in turn" if line.other else "everyone in turn"
            case nodes.Repeat():
                return f"{self._words(line.count)} times"
            case nodes.RepeatForever():
                return "again and again"
            case nodes.RepeatUntil():
                return f"until {self._words(line.test)}"
            case nodes.ForEach():
                joint = "from" if isinstance(line.source, nodes.Range) else "in"
                return f"for each {spaced(line.name.text)} {joint} {self._words(line.source)}"
            case nodes.As():
                return f"as {self._words(line.who)}"
        return ""

    def _words(self, node: Node) -> str:
        return retold(node.span, self._rules)
