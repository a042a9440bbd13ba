"""A verdict's tables and lists as plain text, for the terminal and the page alike."""

from __future__ import annotations

from rulesrun.lab.tables import Table, marked_in
from rulesrun.lab.verdict import sentences, variants
from rulesrun.lab.wording import NOTHING, Data, bots, counted, figure, item_name, percent, settings
from rulesrun.wording.words import listing

# A heading, and its lines.
Topic = tuple[str, list[str]]
UNTRIED = "Not rated, since no player was dealt them, made them or could pass them over:"
_MOVED = {variants.BETTER: "Better", variants.WORSE: "Worse", variants.DIFFERENT: "Different"}
_UNMOVED = {variants.SAME: "Did not move", variants.UNSURE: "Can't tell"}
_OF_ITEMS = ("card", "combo", "action", "reaction")
_WAYS = {"dealt": "being dealt it", "chosen": "being free to choose it"}


def setting(data: Data) -> str:
    return f"{settings(data)}, played by {bots(data['seats'])}, seed {data['seed']}"


def key(data: Data) -> str:
    """What power is."""
    gain = "chance of winning, in percentage points (pts)"
    gain = gain if data["power_unit"] == "wins" else "score"
    return (
        f"Power is what a thing adds to a player's {gain}, found by replaying deals without it. "
        "A middling card counts as 0, and other players than these bots may rank cards otherwise. "
        "Brackets hold 95% intervals, and * marks what luck can't explain."
    )


def cards(data: Data, most: int | None = None) -> list[Table]:
    """One that is cut to `most` rows keeps the strongest and the weakest."""
    every = shown = data["cards"]
    if most and len(every) > most + 1:
        shown = every[: most - most // 2] + every[-(most // 2) :]
    ways = {card["way"] for card in every}
    columns = {
        "Card": [card["name"] for card in shown],
        "Power": [_power(card, data) for card in shown],
    }
    if title := data["cost_column"]:
        columns[title.capitalize()] = [_or_nothing(card["cost"]) for card in shown]
    if any(card["usual_power"] is not None for card in every):
        usual = (card["usual_power"] for card in shown)
        columns["Usual for that"] = [
            NOTHING if value is None else sentences.amount(value, data) for value in usual
        ]
    if len(ways) > 1:
        columns["By being"] = [card["way"] for card in shown]
    title = "Cards, by " + (f"the power of {_WAYS[ways.pop()]}" if len(ways) == 1 else "power")
    rows = list(zip(*columns.values(), strict=True))
    table = Table(title, tuple(columns), rows, marked_in(shown), len(every) - len(shown))
    return [table] if rows else []


def moves(data: Data) -> list[Table]:
    found = []
    for title in ("Combo", "Action"):
        if rows := data[f"{title.lower()}s"]:
            cells = [(item_name(row), _power(row, data)) for row in rows]
            found.append(Table(f"{title}s, by power", (title, "Power"), [*cells], marked_in(rows)))
    return found


def duels(data: Data) -> list[Table]:
    found = []
    for title, rows in (
        ("The ladder of bots", data["skill"] and data["skill"]["ladder"]),
        ("Strategies", data["strategies"] and data["strategies"]["duels"]),
    ):
        if rows and rows[0]["fair_share"]:
            headers = ("Player", "Against", f"Wins (fair is {percent(rows[0]['fair_share'])})")
            cells = [(row["bot"], row["against"], figure(row["wins"], True)) for row in rows]
            found.append(Table(title, headers, [*cells], marked_in(rows)))
        elif rows:
            cells = [(r["bot"], figure(r["wins"], True), figure(r["score"])) for r in rows]
            found.append(Table(title, ("In every seat", "Wins", "Score"), [*cells]))
    return found


def findings(data: Data) -> list[Topic]:
    return [(finding["title"], [finding["text"]]) for finding in data["findings"]]


def changes(variant: Data, most: int | None = None) -> list[Topic]:
    """Cards and the like that did not clearly move are only counted."""

    def cut(texts: list[str]) -> list[str]:
        is_long = most and len(texts) > most + 1
        return [*texts[:most], f"and {len(texts[most:])} more: add --all"] if is_long else texts

    found = [("Rules", cut(variant["rule_changes"]) or ["nothing differs"])]
    found += (topic for topic in findings(variant) if topic[0] in ("Warning", "Seats"))
    for verdict, title in _MOVED.items():
        texts = cut([row["text"] for row in variant["changes"] if row["verdict"] == verdict])
        if texts or verdict != variants.DIFFERENT:
            found.append((title, texts or ["Nothing that these games show."]))
    for verdict, title in _UNMOVED.items():
        rows = [row for row in variant["changes"] if row["verdict"] == verdict]
        names = [_briefly(row) for row in rows if row["topic"] not in _OF_ITEMS]
        counts = {kind: sum(row["topic"] == kind for row in rows) for kind in _OF_ITEMS}
        if powers := [counted(count, kind) for kind, count in counts.items() if count]:
            names.append(f"the power of {listing(powers)}")
        if names:
            text = "; ".join(names)
            found.append((title, [f"{text[0].upper()}{text[1:]}."]))
    return found


def _briefly(change: Data) -> str:
    briefs = {"seats": "fairness of seats", "skill": "how much skill counts"}
    return briefs.get(change["topic"]) or str(change["label"]).lower()


def _power(row: Data, data: Data) -> str:
    return figure(row["power"], data["power_unit"] == "wins", is_change=True)


def _or_nothing(value: object) -> str:
    return NOTHING if value is None else str(value)
