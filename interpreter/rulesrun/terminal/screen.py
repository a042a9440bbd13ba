"""Draws the news, the table and the choices. Words from the rules are `Text`, never markup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import Any

from rich.color import ANSI_COLOR_NAMES
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from rulesrun.api.game import Game
from rulesrun.api.result import result_of
from rulesrun.api.saved import PERSON
from rulesrun.api.state import State
from rulesrun.check.cards import LOOKS
from rulesrun.check.labels import mark
from rulesrun.ir import appearance
from rulesrun.syntax.diagnostics import printable
from rulesrun.syntax.words import fold
from rulesrun.terminal.answers import amounts_allowed, menu_keys
from rulesrun.terminal.narration import Event, Teller, counted, ending, plain
from rulesrun.terminal.output import clear_screen
from rulesrun.terminal.piles import side_by_side
from rulesrun.wording.plain import spaced
from rulesrun.wording.story import HEADINGS
from rulesrun.wording.told import Line
from rulesrun.wording.words import listing, player_name

Data = dict[str, Any]

_WIDEST = 110
_CARDS_OF_A_PILE = 6
_CHOICES_SHOWN = 60
_LOOKS = (*LOOKS, "colour", "color")
_KEY = "bold cyan"
_EVENT_STYLES = {
    "say": "bold",
    "reaction": "magenta",
    "cancel": "magenta",
    "redirect": "magenta",
    "fizzle": "magenta",
    "shuffle": "dim",
}
# Black and white would vanish on one background or the other, so they take the terminal's own ink.
_INKS = {
    "black": "",
    "white": "",
    "blue": "dodger_blue1",
    "brown": "orange4",
    "crimson": "red",
    "gold": "gold3",
    "gray": "grey58",
    "grey": "grey58",
    "orange": "dark_orange",
    "pink": "hot_pink",
    "purple": "medium_purple",
    "teal": "dark_cyan",
}
TIMES = "\u00d7"


def text(words: object, style: str = "") -> Text:
    return Text.assemble((printable(str(words)), style))


def flowing(chunks: Iterable[Text], width: int, gap: str = "   ") -> Text:
    """Wraps between the chunks rather than inside them."""
    lines: list[Text] = []
    for chunk in chunks:
        fits = lines and lines[-1].cell_len + len(gap) + chunk.cell_len <= width
        if fits and "\n" not in lines[-1].plain + chunk.plain:
            lines[-1] += Text(gap) + chunk
        else:
            lines.append(chunk)
    return Text("\n").join(lines)


def grid(*styles: str, gap: int = 2) -> Table:
    table = Table.grid(padding=(0, gap))
    for style in styles:
        table.add_column(style=style, overflow="fold")
    return table


class Screen:
    def __init__(self, game: Game, seats: Sequence[str], in_full: bool = False) -> None:
        self.teller = Teller(game, in_full)
        self.console = Console(markup=False, emoji=False, highlight=False)
        self._game = game
        self._seats = seats
        self._stacks = appearance.piles(game.rules)
        self._faces = {face.name: face for face in game.rules.faces if not face.is_removed}
        # On the table a playing card goes by its corner and symbol, unless another card has them.
        marks = {
            name: f"{face.attributes['corner']}{face.attributes['symbol']}"
            for name, face in self._faces.items()
            if "corner" in face.attributes and "symbol" in face.attributes
        }
        uses = Counter(marks.values())
        self._marks = {name: mark for name, mark in marks.items() if uses[mark] == 1}

    @property
    def width(self) -> int:
        return min(self.console.width, _WIDEST)

    def show(self, *parts: RenderableType) -> None:
        self.console.print(Group(*parts), width=self.width)

    def note(self, words: str, style: str = "") -> None:
        """Left for the terminal to wrap, so that a command in it can be copied."""
        self.console.print(text(words, style), soft_wrap=True)

    def height_of(self, *parts: RenderableType) -> int:
        options = self.console.options.update_width(self.width)
        return len(self.console.render_lines(Group(*parts), options))

    def wipe(self) -> None:
        if not clear_screen():
            self.console.line(self.console.height)

    def banner(self, event: Event) -> Panel:
        first, *rest = event["text"].split("\n")
        lines = [text(first, "bold"), *map(text, rest)]
        return Panel(Group(*lines), border_style="cyan", expand=False)

    def result(self, state: State) -> Panel:
        result, rows = result_of(state), grid("dim", "bold", "bold", "")
        rows.columns[2].justify = "right"
        for row in (row for row in result.standings if row.score is not None or row.how):
            names = listing([player_name(seat) for seat in row.seats])
            score = "" if row.score is None else row.score
            rows.add_row(text(f"{row.place}."), text(names), text(score), text(row.how))
        verdict = text(ending(state)["text"].rpartition("\n")[2], "bold green")
        why = [text(result.tie_break)] * bool(result.tie_break)
        lines = Group(*[rows] * bool(rows.rows), *why, verdict)
        return Panel(lines, title=Text("Game over"), border_style="green", expand=False)

    def news(self, lines: Iterable[Line]) -> list[RenderableType]:
        parts: list[RenderableType] = []
        for told in lines:
            if told.kind in HEADINGS:
                title = text(told.text.removesuffix("."), "bold")
                parts.append(Rule(title, align="left", style="dim"))
                continue
            is_unseen = told.kind == "move" and not told.cards
            line = text(told.text, "dim" if is_unseen else _EVENT_STYLES.get(told.kind, ""))
            for name in dict.fromkeys(told.cards):
                line.highlight_words([name], self._ink(name))
            parts.append(Padding(line, (0, 0, 0, 2 * (told.kind != "passage")), expand=False))
        return parts

    def table(self, view: Data, viewer: int | None, in_full: bool = False) -> Panel:
        rows = grid("", "")
        names = [self._seat_name(view, seat, viewer) for seat in range(view["players"])]
        width = self.width - 6 - max(5, *(name.cell_len for name in names))
        if shared := self._holdings(view, None, width, in_full):
            rows.add_row(text("  Table", "bold"), flowing(shared, width))
        for seat in sorted(range(view["players"]), key=lambda seat: seat == viewer):
            holdings = self._holdings(view, seat, width, in_full)
            rows.add_row(names[seat], flowing(holdings, width))
        facts = [" > ".join(view["phases"])]
        if view["turn"] is not None:
            facts.append(f"{player_name(view['turn'])}'s turn")
        facts.append("final round" if view["is_final_round"] else "")
        facts.append("order reversed" if view["direction"] < 0 else "")
        title = text(" · ".join(filter(None, facts)), "not dim")
        return Panel(rows, title=title or None, title_align="left", border_style="dim")

    def question(
        self, view: Data, hints: list[Data], in_full: bool = False
    ) -> list[RenderableType]:
        decision = view["decision"]
        parts: list[RenderableType] = []
        if decision["kind"] == "reaction":
            parts += [self.chain(view), text("Do you react?", "bold")]
        else:
            parts.append(text(decision["prompt"], "bold"))
        if decision["why"]:
            parts.append(Padding(text(decision["why"]), (0, 0, 0, 2), expand=False))
        for hint in hints:
            label = hint.get("label") or f"Your {spaced(hint['zone'])}"
            parts.append(text(f"  {label}: ", "dim") + text(hint["text"]))
        if decision["amount"] and not decision["picked"]:
            parts.append(
                text(f"  Choose {decision['amount']}, one at a time or all on one line.", "dim")
            )
        if decision["chosen"]:
            cards = [{"name": name, "tokens": {}} if name else None for name in decision["chosen"]]
            parts.append(text("  So far: ", "dim") + Text(", ").join(self._cards(cards, False)))
        moves = decision["moves"]
        keyed = list(zip(menu_keys(moves), moves, strict=True))
        shown = keyed if in_full else _shortened(keyed)
        has_actions = any(move["action"] for move in moves)
        menu = self._actions(shown) if has_actions else self._options(shown)
        parts.append(Padding(menu, (0, 0, 0, 2), expand=False))
        if amounts := amounts_allowed(moves):
            parts.append(text(f"  {amounts}", "dim"))
        if len(shown) < len(keyed):
            parts.append(text(f"  and {len(keyed) - len(shown)} more: `table` lists all", "dim"))
        return parts

    def chain(self, view: Data) -> Panel:
        lines = [
            text(f"{'  ' * min(depth, 8)}{'└ ' if depth else ''}{link['text']}")
            + text(" (cancelled)" if link["is_cancelled"] else "", "dim")
            for depth, link in enumerate(view["chain"])
        ]
        title = Text("About to happen")
        return Panel(Group(*lines), title=title, title_align="left", border_style="magenta")

    def card_list(self) -> Table:
        rows = grid("", "", "")
        for name, face in self._faces.items():
            columns = (f"{c} {plain(v)}" for c, v in face.attributes.items() if c not in _LOOKS)
            about = [", ".join(columns), str(face.attributes.get("text") or "")]
            words = text(". ".join(filter(None, about)))
            rows.add_row(self._card(name), text(f"{TIMES}{face.count}" * bool(face.count)), words)
        return rows

    def _seat_name(self, view: Data, seat: int, viewer: int | None) -> Text:
        name = self._seats[seat]
        name = "you" if seat == viewer and name == PERSON else "" if name == PERSON else name[:12]
        teams = (team for team in view.get("teams") or () if seat in team)
        partners = [player_name(other) for team in teams for other in team if other != seat]
        name += f"{', ' * bool(name)}with {' '.join(partners)}" * bool(partners)
        mark = "▶ " if seat == view["turn"] else "  "
        is_out = seat not in view["players_in"]
        style = "bold cyan" if seat == viewer else "dim" if is_out else "bold"
        return text(f"{mark}{player_name(seat)} ", style) + text("out" if is_out else name, "dim")

    def _holdings(self, view: Data, owner: int | None, width: int, in_full: bool) -> list[Text]:
        counters = {c["name"]: c["value"] for c in view["counters"] if c["owner"] == owner}
        if owner is not None and view["scores"]:
            counters.setdefault("score", view["scores"][owner])
        counters |= {v["name"]: v["value"] for v in view["on_show"] if v["owner"] == owner}
        chunks = [
            text(f"{spaced(name)} ", "dim") + text(plain(value), self._colour(plain(value)))
            for name, value in counters.items()
            if value is not None
        ]
        box = self._game.rules.zones[0].name
        zones = [z for z in view["zones"] if z["owner"] == owner and (in_full or z["name"] != box)]
        plain_zones = (zone for zone in zones if _is_listed(zone) and "row" not in zone)
        chunks += [self._zone(zone, width, in_full) for zone in plain_zones]
        for _, row in groupby((zone for zone in zones if "row" in zone), lambda zone: zone["row"]):
            piles = list(row)
            if owner is None or any(pile["count"] for pile in piles):
                is_stacked = piles[0]["name"] in self._stacks
                chunks.append(side_by_side(piles, self._copies, width, is_stacked, in_full))
        return chunks

    def _copies(self, card: Data, count: int) -> Text:
        return self._cards([card] * count, in_order=True)[0]

    def _zone(self, zone: Data, width: int, in_full: bool) -> Text:
        cards, label = _with_what_was_told(zone), zone["name"]
        if zone.get("is_size_hidden"):
            known = [*self._cards(cards, in_order=False), text("? unseen", "dim")]
            return text(f"{label} ", "dim") + Text(", ").join(known)
        if not any(cards):
            return text(f"{label} ", "dim") + text(counted(len(cards), "card"))
        is_shared = zone["owner"] is None
        ways = zone.get("is_face_up")
        is_by_place = zone["sight"] == "hidden" or "told" in zone
        in_order = is_shared or bool(ways) or (is_by_place and not all(zone["cards"]))
        if ways:
            down = {"face down": True}
            cards = [
                card | {"tokens": card["tokens"] | down} if card and not is_up else card
                for card, is_up in zip(cards, ways, strict=True)
            ]
        is_long = len(cards) > _CARDS_OF_A_PILE
        notes = [str(len(cards))] * is_long + ["top first"] * (in_order and len(cards) > 1)
        heading = text(f"{label} ({', '.join(notes)}) " if notes else f"{label} ", "dim")
        first, *names = self._cards(cards, in_order)
        pieces = [heading + first, *names]
        # A heap gets one line; a hand is always shown whole.
        if is_long and zone["sight"] in ("face up", "hidden") and not in_full:
            kept = len(pieces)
            if is_shared or kept > 2 * _CARDS_OF_A_PILE:
                lengths = accumulate(piece.cell_len + len(", ") for piece in pieces)
                kept = max(1, sum(length + len("...") <= width for length in lengths))
            pieces[kept:] = [text("...", "dim")] * (kept < len(pieces))
        return flowing([*(piece + Text(",") for piece in pieces[:-1]), pieces[-1]], width, " ")

    def _cards(self, cards: list[Data | None], in_order: bool) -> list[Text]:
        keys = [(card["name"], _marks_on(card)) if card else None for card in cards]
        runs = [(key, len(list(run))) for key, run in groupby(keys)]
        names = []
        for key, count in runs if in_order else Counter(keys).items():
            if not key:
                names.append(text(f"{count} unseen", "dim"))
                continue
            name, tokens = key
            marks = ", ".join(mark(token, value) for token, value in tokens)
            after = (f" ({marks})" if marks else "") + (f" {TIMES}{count}" if count > 1 else "")
            names.append(text(self._marks.get(name, name), self._ink(name)) + text(after))
        return names

    def _actions(self, keyed: list[tuple[str, Data]]) -> Table:
        """A row for each action: its targets side by side, then what it does."""
        rows = grid("", "")
        groups = [list(run) for _, run in groupby(keyed, lambda k: k[1]["action"] or k[1]["label"])]
        heads = []
        for (key, move), *others in groups:
            name = move["action"] or move["label"]
            is_alone = not others and move["label"] == name
            name = move["caption"] or name if is_alone else name
            heads.append(text(f"{key if is_alone else '':>2} ", _KEY) + self._card(name))
        width = self.width - 4 - max(head.cell_len for head in heads)
        for head, group in zip(heads, groups, strict=True):
            chunks = []
            details = list(dict.fromkeys(move["detail"] for _, move in group))
            for key, move in group:
                name = move["action"] or move["label"]
                asides = [f"costs {move['cost']}"] * bool(move["cost"])
                if "range" in move and not key:
                    chunks = [text("{} to {}".format(*move["range"]))]
                elif move["label"] != name:
                    target = (move["caption"] or move["label"]).removeprefix(name).strip()
                    chunks.append(text(f"{key} ", _KEY) + self._card(target.removeprefix("on ")))
                    if len(move["cards"]) == 1 and (numbers := self._numbers(move)):
                        asides.insert(0, numbers)
                    asides += [move["detail"]] * bool(details[1:])
                    chunks[-1] += text(f" ({'; '.join(asides)})" if asides else "", "dim")
                elif asides:
                    chunks.append(text(f"({asides[0]})", "dim"))
            if details[0] and not details[1:]:
                chunks.append(text(details[0], "dim"))
            rows.add_row(head, flowing(chunks, width, "  ") or Text(" "))
        return rows

    def _options(self, keyed: list[tuple[str, Data]]) -> RenderableType:
        entries, notes = [], []
        for key, move in keyed:
            label = move["label"]
            entries.append(
                text("" if key == label else f"{key:>2} ", _KEY)
                + self._card(move["caption"] or label)
            )
            notes.append(self._about(move) if len(move["cards"]) == 1 else "")
        if any(notes) and len(entries) <= _CARDS_OF_A_PILE:
            rows = grid("", "dim")
            for entry, note in zip(entries, notes, strict=True):
                rows.add_row(entry, text(note))
            return rows
        widest = max(entry.cell_len for entry in entries)
        padded = (entry + Text(" " * (widest - entry.cell_len)) for entry in entries)
        return flowing(padded, self.width - 2, "  ")

    def _printed(self, move: Data) -> Data:
        face = self._faces.get(move["cards"][0])
        return face.attributes if face else {}

    def _facts(self, move: Data) -> Data:
        """Its card's own columns. One with a corner is known by its name, like any playing card."""
        printed = {} if "corner" in self._printed(move) else self._printed(move)
        present = {fold(column): value for column, value in move.get("present", {}).items()}
        return {c: value for c, value in (printed | present).items() if c not in _LOOKS}

    def _numbers(self, move: Data) -> str:
        return ", ".join(f"{c} {n}" for c, n in self._facts(move).items() if type(n) is int)

    def _about(self, move: Data) -> str:
        facts = ", ".join(f"{column} {plain(value)}" for column, value in self._facts(move).items())
        words = move.get("text") or self._printed(move).get("text")
        return ". ".join(filter(None, [facts, str(words or "")]))

    def _card(self, name: str) -> Text:
        return text(name, self._ink(name))

    def _ink(self, name: str) -> str:
        attributes = self._faces[name].attributes if name in self._faces else {}
        return self._colour(str(attributes.get("colour") or attributes.get("color") or ""))

    @staticmethod
    def _colour(name: str) -> str:
        name = name.lower()
        return _INKS.get(name, name if name in ANSI_COLOR_NAMES else "")


def _is_listed(zone: Data) -> bool:
    return bool(zone["count"] or zone.get("is_size_hidden"))


def _marks_on(card: Data) -> tuple[tuple[str, Any], ...]:
    return tuple((card.get("present", {}) | card["tokens"]).items())


def _shortened(keyed: list[tuple[str, Data]]) -> list[tuple[str, Data]]:
    """A long menu keeps both ends of each action's choices, so that no action goes unseen."""
    if len(keyed) <= _CHOICES_SHOWN:
        return keyed
    groups = [list(run) for _, run in groupby(keyed, lambda entry: entry[1]["action"])]
    share = max(4, _CHOICES_SHOWN // 2 // len(groups))
    return [e for group in groups for e in group[:share] + group[max(share, len(group) - 2) :]]


def _with_what_was_told(zone: Data) -> list[Data | None]:
    """An unseen card of which something is known goes by its place, as it does in a move."""
    cards: list[Data | None] = [*zone["cards"]]
    for index, told in enumerate(zone.get("told", ())):
        if told:
            card = cards[index] or {"name": f"card {index + 1}", "tokens": {}}
            cards[index] = card | {"tokens": card["tokens"] | dict.fromkeys(told["words"], True)}
    return cards
