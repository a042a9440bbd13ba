"""Checks the use of a phrase, or of a definition with several values.

Each is written out where it is used, so its blanks take values of any type that suits its lines.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import evolve

from rulesrun.check.coercion import fit, misfit, snapshot
from rulesrun.check.context import Context, Phrase, Scope
from rulesrun.ir.declaring import Block, Expr, Statement, walk
from rulesrun.ir.steps import Assign
from rulesrun.ir.types import Type, Variable
from rulesrun.ir.values import Constant, CounterOf, Let, Read, Some, ZoneOf
from rulesrun.syntax import limits, nodes, tree
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span, mistake
from rulesrun.syntax.grammar import Stuck, parse_words
from rulesrun.syntax.tree import Name, Value
from rulesrun.syntax.words import Word

CheckValue = Callable[[Value, Scope], Expr]
# Values to work out first, and the names that they then go by.
_Settings = list[tuple[Variable, Expr]]


def declare_phrase(context: Context, declaration: nodes.Phrase) -> None:
    name = declaration.own_name
    words = [Phrase(word.text, word.span, declaration) for word in declaration.words]
    context.phrases[name.key] = [context.mention(word.span, word) for word in words]
    if _is_built_in(declaration):
        message = "The language has a line like this phrase, which the phrase now hides."
        context.misreadings.append((message, name.span, "Reword it, to have both."))


def use_phrase(
    context: Context,
    line: nodes.Said,
    scope: Scope,
    check_value: CheckValue,
    check_block: Callable[[tuple[nodes.Step, ...], Scope], Block],
) -> list[Statement]:
    if line.phrase not in context.phrases:
        raise context.unknown(Name(line.span, line.phrase), (), "phrase")
    words = context.phrases[line.phrase]
    for word, declared in zip(line.words, words, strict=True):
        context.mention(word.span, declared)
    phrase = words[0].declaration
    inner, settings = _bound(context, phrase, line.values, scope, check_value)
    with _written_out(context, phrase, line.span, scope):
        body = check_block(phrase.body, inner)
    if phrase.span.source != line.span.source:
        # What goes wrong in play is put down to the designer's own line, not to a shared part.
        for step in walk(body):
            if isinstance(step, Statement):
                step.span = line.span
    steps = [*(Assign(line.span, Read(name), value) for name, value in settings), *body]
    context.rules.said_at |= dict.fromkeys(steps, line.span)
    return steps


def use_definition(
    context: Context, define: nodes.Define, given: Value, scope: Scope, check_value: CheckValue
) -> Expr:
    names = [name.text for name in define.names_given()]
    if not isinstance(given, nodes.Listing) or len(given.items) != len(names):
        raise needs_several(define, given.span)
    inner, settings = _bound(context, define, given.items, scope, check_value)
    with _written_out(context, define, given.span, scope):
        value = check_value(define.value, inner.without_chance())
    for name, setting in reversed(settings):
        value = Let(name, setting, value)
    return value


def needs_several(define: nodes.Define, span: Span) -> RulesError:
    names = [name.text for name in define.names_given()]
    hint = f"Give them in brackets: {define.name.text} of ({', '.join(names)})"
    return mistake(f"`{define.name.text}` takes {len(names)} values.", span, hint)


def _bound(
    context: Context,
    declaration: nodes.Phrase | nodes.Define,
    given: tuple[Value, ...],
    scope: Scope,
    check_value: CheckValue,
) -> tuple[Scope, _Settings]:
    """Its lines see `me` and its blanks, but none of the names around the line that uses it."""
    inner = Scope(
        me=scope.me,
        usage=scope.usage,
        is_at_once=scope.is_at_once,
        is_test=scope.is_test,
        depth=scope.depth,
        written_out=(*scope.written_out, declaration),
    )
    changed, settings = _changed_names(declaration), _Settings()
    aliases: dict[Variable, Expr] = {}
    for name, node in zip(declaration.names_given(), given, strict=True):
        value = check_value(node, scope)
        if value.type is Type.EVENT:
            raise misfit(value, "a part of it, like `its player`", node, f"`{name.text}`")
        value = fit(value, context.type_given(name.span, value.type), node, "")
        variable = context.variable(name, value.type, may_be_absent=True)
        inner = inner.binding(variable)
        if isinstance(value, ZoneOf) or (isinstance(value, CounterOf) and name.key in changed):
            aliases[variable] = value.rewritten(lambda whose: _settled(whose, settings))
        elif _is_steady(value):
            aliases[variable] = value
        else:
            settings.append((variable, value if value.type is Type.ZONE else snapshot(value)))
    return evolve(inner, aliases=aliases), settings


def _is_steady(value: Expr) -> bool:
    if isinstance(value, Some):
        return _is_steady(value.value)
    return isinstance(value, Constant | Read)


def _settled(value: Expr, settings: _Settings) -> Expr:
    if _is_steady(value):
        return value
    settings.append((Variable("", value.type), value))
    return Read(settings[-1][0])


def _changed_names(declaration: nodes.Declaration) -> set[str]:
    """A counter that fills such a blank stays a counter, and is not just its present value."""
    targets: list[Value] = []
    for line in tree.walk(declaration):
        targets += [line.target] if isinstance(line, nodes.Set | nodes.Adjusting) else []
    return {target.key for target in targets if isinstance(target, Name)}


@contextmanager
def _written_out(
    context: Context, declaration: nodes.Phrase | nodes.Define, use: Span, scope: Scope
) -> Iterator[None]:
    """Puts its mistakes down to the line that uses it, since they may lie in the values given."""
    name = declaration.own_name.span.text
    if declaration in scope.written_out:
        hint = "To do something again and again, use `repeat` or a `phase`."
        raise mistake(f"`{name}` is used in its own lines.", use, hint)
    context.written_out += sum(1 for _ in tree.walk(declaration))
    if context.written_out > limits.WRITTEN_OUT or len(scope.written_out) > limits.BLOCK_DEPTH:
        message = "With every phrase written out where it is used, the rules are too long."
        raise mistake(message, use, "Make the longest phrases into phases.")
    before = len(context.mistakes)
    try:
        yield
    except RulesError as error:
        found = list(error.diagnostics)
    else:
        found = context.mistakes[before:]
        del context.mistakes[before:]
        if not found:
            return
    raise RulesError(*(_at_the_use(mistake, name, use, scope) for mistake in found[:1]))


def _at_the_use(found: Diagnostic, name: str, use: Span, scope: Scope) -> Diagnostic:
    if scope.written_out or found.span is None:
        return found
    note = f"at {found.span}: {found.span.source.line(found.span.line).strip()}"
    return Diagnostic(f"In `{name}`: {found.message}", use, found.hint, (note,))


def _is_built_in(phrase: nodes.Phrase) -> bool:
    """Running a phase doesn't count, as any word fits that."""
    texts = (part.text if isinstance(part, nodes.PhraseWord) else "x" for part in phrase.parts)
    try:
        line = parse_words([Word("word", text, 1, 1, 1) for text in texts], "_IN_BLOCK")[0]
    except Stuck:
        return False
    return not any(line.find_data(nodes.Call.rule))
