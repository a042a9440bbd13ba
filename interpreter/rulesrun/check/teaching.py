"""Checks what a designer tells the players: the summary, notes, prompts and values on show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from rulesrun.check.context import Context, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.check.merge import Merged
from rulesrun.check.texts import read_text, showable
from rulesrun.ir.declaring import Expr, Statement, walk
from rulesrun.ir.reading import variables_in
from rulesrun.ir.steps import Choose, Confirm, Offer, Routine
from rulesrun.ir.teaching import READER, Exhibit, Wording
from rulesrun.ir.things import Named
from rulesrun.ir.types import ME, Type
from rulesrun.ir.values import YES, Read
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span, did_you_mean, mistake
from rulesrun.syntax.parser import stray_prompt
from rulesrun.syntax.tree import walk as walk_tree

# The words that say which thing a note is on, and the kinds that each stands for.
_KINDS = {
    **{word: (word,) for word in ("zone", "counter", "option", "column", "combo", "card")},
    **{word: (word,) for word in ("phase", "action", "reaction", "event")},
    "combos": ("combo table",),
    "define": ("definition", "value"),
}
_OUTCOME = (nodes.Score, nodes.WinnerRanking, nodes.WinnerList)


class Wordings:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context = context
        self._expressions = expressions
        self._teaching = context.rules.teaching
        self._mistakes: list[tuple[Span, Diagnostic]] = []

    def prompt(self, line: nodes.Step, checked: Sequence[Statement], scope: Scope) -> None:
        if line.prompt is None:
            return
        questions = (step for step in walk(checked) if isinstance(step, Choose | Confirm | Offer))
        span = line.span
        asking = next(
            (q.span for q in questions if span.line <= q.span.line <= span.end_line), None
        )
        if asking is None:
            self._mistakes.append((span, stray_prompt(line.prompt)))
            return
        # A detail is kept only if the effect reads it, so here it is worked out afresh.
        details = scope.routine.details if scope.routine else {}
        named = {k: v for k, v in scope.variables.items() if k not in details or (v and v.span)}
        with self._noting(span):
            wording = self._wording(line.prompt.prose, evolve(_to_a_player(scope), variables=named))
            self._teaching.prompts[asking] = wording

    def caption(self, line: nodes.OfferedAs, routine: Routine, scope: Scope) -> None:
        with self._noting(line.span):
            wording = self._wording(line.prose, _to_a_player(scope))
            later = [c.variable for i, c in enumerate(routine.choices) if i or c.least]
            for variable in variables_in(wording.values).intersection(later):
                message = f"`{variable.name}` is not yet chosen when this action is offered."
                raise mistake(message, line.span, "Leave it out, or use it in a `prompt`.")
            self._teaching.captions[routine] = wording

    def declarations(self, merged: Merged) -> None:
        """Comes last, and reports the mistakes in prompts too."""
        teaching = self._teaching
        for topic in merged.of_kind(nodes.Topic):
            with self._noting(topic.span):
                if topic.word != "goal" or not _is_outdated(topic, merged):
                    teaching.topics[topic.word] = self._wording(topic.prose, Scope())
        for line in walk_tree(tuple(merged.of_kind(nodes.HowToPlay))):
            with self._noting(line.span):
                if isinstance(line, nodes.Prose):
                    teaching.how_to_play.append(self._wording(line, Scope()))
                elif isinstance(line, nodes.AsBefore):
                    hint = "It belongs under `change how to play`."
                    raise mistake("There are no earlier lines for `as before`.", line.span, hint)
        for show in merged.of_kind(nodes.Show):
            with self._noting(show.span):
                teaching.exhibits.append(self._exhibit(show))
        for note in merged.of_kind(nodes.Note):
            with self._noting(note.span):
                teaching.notes[self._subject(note)] = self._wording(note.prose, Scope())
        self._report(merged)

    @contextmanager
    def _noting(self, span: Span) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            self._mistakes += [(span, problem) for problem in error.diagnostics]

    def _report(self, merged: Merged) -> None:
        """Inherited words never stop a variant. Those about what it removed just go with it."""
        for span, problem in self._mistakes:
            if span.source.path == merged.main.path:
                self._context.mistakes.append(problem)
            elif not merged.removals:
                message = f"These words are not shown. {problem.message}"
                self._context.misreadings.append((message, problem.span or span, problem.hint))

    def _wording(self, prose: nodes.Prose, scope: Scope) -> Wording:
        pieces, values = [""], list[Expr]()
        for index, text in enumerate(prose.texts):
            (first, *rest), found = read_text(
                text, lambda node: self._expressions.value(node, scope), "A text"
            )
            pieces[-1] += " " * bool(index) + first
            pieces += rest
            values += found
        return Wording(prose.span, tuple(pieces), tuple(values), scope.routine)

    def _exhibit(self, show: nodes.Show) -> Exhibit:
        scope, node = Scope(me=Read(ME)), show.value or show.name
        condition: Expr = YES
        if isinstance(node, nodes.Conditional) and node.otherwise is None:
            condition = self._expressions.typed(node.test, Type.TRUTH, scope, "`if`")
            node = node.then
        if getattr(self._context.values.get(show.name.key), "kind", "") == "counter":
            hint = "Counters are on show unless they are `not shown`. For more, pick another name."
            raise mistake(f"`{show.name.text}` is a counter.", show.name.span, hint)
        value = showable(self._expressions.value(node, scope), node, "`show`")
        return Exhibit(show.name.text, show.name.span, value, condition, scope.usage.me)

    def _subject(self, note: nodes.Note) -> Named:
        context, name = self._context, note.name
        shown = {show.name.casefold(): show for show in self._teaching.exhibits}
        tables = (context.values | shown, context.routines, context.symbols)
        found: list[Named] = [table[name.key] for table in tables if name.key in table]
        # A card and its effect are one thing to a player.
        found = [one for one in found if not isinstance(one, Routine) or one.face is None]
        if word := (note.kind_of_thing or "").lower():
            if word not in _KINDS:
                hint = f'A name with spaces goes in quotes: "{note.kind_of_thing} {name.text}".'
                message = f"`{note.kind_of_thing}` is not a kind of thing that a note can be on."
                raise mistake(message, note.span, did_you_mean(word, _KINDS) or hint)
            found = [one for one in found if one.kind in _KINDS[word]]
        if not found:
            known = [one.name for table in tables for one in table.values()]
            raise context.unknown(name, known, word)
        # What another file goes on to declare can't make it unclear.
        found = [one for one in found if one.span and one.span.source == note.span.source] or found
        if len(found) > 1:
            one, other = found[0].kind, found[1].kind
            word = next((word for word, kinds in _KINDS.items() if one in kinds), "card")
            message = f"`{name.text}` could be the {one} or the {other}."
            raise mistake(message, name.span, f"Say which: note on {word} {name.span.text}")
        return found[0] if isinstance(found[0], Exhibit) else context.mention(name.span, found[0])


def _to_a_player(scope: Scope) -> Scope:
    """With a `usage` of its own, so that the rules around it are judged as if it weren't there."""
    return evolve(scope.without_chance(), me=Read(READER), usage=Scope().usage, lifted=None)


def _is_outdated(goal: nodes.Topic, merged: Merged) -> bool:
    """Whether a variant has changed who wins, and left the base's words for it."""
    source = goal.span.source
    outcome = (found for found in merged.declarations.values() if isinstance(found, _OUTCOME))
    return source != merged.main and any(d.edit and d.span.source != source for d in outcome)
