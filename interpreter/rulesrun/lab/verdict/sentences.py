"""A verdict in a designer's words: a sentence or two for each topic."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rulesrun.lab import findings, seats
from rulesrun.lab.estimates import FEWEST_GAMES
from rulesrun.lab.verdict import duels, pace
from rulesrun.lab.wording import Data, counted, figure, item_name, parts, percent
from rulesrun.wording.words import listing

_NAMES_TOLD = 3
# The leader runs away if others surely win less often than this from behind.
_FEW_COMEBACKS = 0.15
_SKILL = {
    "skill": "Mostly skill.",
    "both": "Skill and luck both count.",
    "luck": "Mostly luck.",
    "unproven": "No sign that it counts.",
}


def of_version(data: Data) -> list[Data]:
    """`kind` is for programs, and `title` heads the text."""
    found = [(kind, "Warning", text) for kind, text in findings.trouble(data)]
    for title, tell in _TOPICS.items():
        if (title == "Seats" or data["finished"]) and (text := " ".join(tell(data))):
            found.append((title.lower(), title, text))
    return [{"kind": kind, "title": title, "text": text} for kind, title, text in found]


def power(row: Data, data: Data) -> str:
    return parts(row["power"], data["power_unit"] == "wins", is_change=True)[0]


def amount(value: float, data: Data) -> str:
    """A power that has no interval."""
    is_share = data["power_unit"] == "wins"
    return f"{round(100 * value, 1) + 0:+} pts" if is_share else f"{round(value, 2) + 0:+}"


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_TOLD
    return listing(names if more <= 1 else [*names[:_NAMES_TOLD], f"{more} more"])


def _seats(data: Data) -> Iterator[str]:
    if data["finished"] < FEWEST_GAMES:
        yield f"Too few games to tell: {data['finished']} finished."
        return
    if data["fairness"] == seats.COOPERATIVE:
        yield findings.common_wins(data)
        return
    if not data["fair_share"]:
        yield f"Nobody won any of {counted(data['finished'], 'game')}."
        return
    places = list(seats.places(data))
    clear = [place for place in places if place.is_clear]
    doubtful = [place for place in clear if not place.is_surely_fair]
    place = seats.furthest_out(doubtful or clear or places)
    wins = f"{figure(place.wins, True)}, where fair is {percent(place.fair_share)}"
    if data["fairness"] == seats.UNFAIR:
        yield f"Unfair: {place.name} wins {wins}."
    elif data["fairness"] == seats.UNSURE:
        yield f"Too few games to tell. The least even is {place.name}, who wins {wins}."
    elif clear:
        yield f"Fair, though not exactly: {place.name} wins {wins}."
    else:
        yield f"Fair. The least even is {place.name}, who wins {wins}."


def _cards(data: Data) -> Iterator[str]:
    cards = data["cards"]
    strong = [card for card in cards if card["is_clear"] and card["power"]["value"] > 0]
    weak = [card for card in reversed(cards) if card["is_clear"] and card["power"]["value"] < 0]
    for words, found in (("Stronger", strong), ("Weaker", weak)):
        if found:
            names = [f"{card['name']} ({power(card, data)})" for card in found]
            yield f"{words} than the rest: {_some(names)}."
    if strong and (usual := strong[0]["usual_power"]) is not None:
        cost = f"{strong[0]['name']}'s {data['cost_column']} of {strong[0]['cost']}"
        yield f"At {cost}, {amount(usual, data)} is usual."
    if len(cards) > 1 and not strong and not weak:
        yield "None is clearly stronger or weaker than the rest."
    yield from _never(data, "cards", "playing")


def _moves(key: str, verb: str) -> Callable[[Data], Iterator[str]]:
    def tell(data: Data) -> Iterator[str]:
        rows = [row for row in data[key] if row["is_clear"] and not row["is_never_worth_it"]]
        for words, sign in (("Worth most", 1), (f"Bots do better without {verb}", -1)):
            found = [row for row in rows[::sign] if sign * row["power"]["value"] > 0]
            if found:
                yield f"{words}: {_some([f'{item_name(r)} ({power(r, data)})' for r in found])}."
        if data[key] and not any(row["is_clear"] for row in data[key]):
            yield "Going without any one of them makes no clear difference."
        yield from _never(data, key, verb)
        unseen = [item_name(i) for i in data["untried"] if i["kind"] == "combo" == key[:-1]]
        if unseen and not data["interruption"]:
            yield f"Never made: {_some(unseen)}."

    return tell


def _never(data: Data, key: str, verb: str) -> Iterator[str]:
    if names := [item_name(row) for row in reversed(data[key]) if row["is_never_worth_it"]]:
        yield f"Never worth {verb}: {_some(names)}."


def _result(row: Data) -> str:
    """Of players with a common cause."""
    if row["score"] and row["score"]["value"]:
        return f"{row['bot']} scores {parts(row['score'], False)[0]}"
    return f"{row['bot']} wins {parts(row['wins'], True)[0]}"


def _skill(data: Data) -> Iterator[str]:
    if not (skill := data["skill"]):
        return
    if len(data["teams"]) == 1:
        yield f"From the worst bot up, {listing([*map(_result, skill['ladder'])])}."
    elif row := skill["widest"]:
        yield _SKILL[skill["verdict"]]
        yield f"Against {row['against']} bots, {row['bot']} wins {figure(row['wins'], True)},"
        yield f"where luck gives {percent(row['fair_share'])}."
        steps = [step for step in skill["ladder"] if step is not row]
        if steps and duels.is_ahead(row):
            ahead = sum(map(duels.is_ahead, steps))
            yield f"Of {len(steps)} steps up the ladder of bots, {ahead} clearly paid."


def _strategies(data: Data) -> Iterator[str]:
    if not (found := data["strategies"]):
        return
    names, rows = found["names"], found["duels"]
    if len(data["teams"]) == 1:
        yield listing([*map(_result, rows)]) + "."
        return
    if found["dominant"]:
        others = [name for name in names if name != found["dominant"]]
        yield f"{found['dominant']} dominates: it beats {_some(others)}."
    elif len(names) > 1:
        yield "None is shown to beat all the others."
    for row in rows:
        if row["against"] not in names and (len(names) == 1 or row["bot"] == found["dominant"]):
            yield f"Against bots that play freely, {row['bot']} wins {figure(row['wins'], True)},"
            yield f"where fair is {percent(row['fair_share'])}."
    ahead = [r["bot"] for r in rows if r["against"] not in names and duels.is_ahead(r)]
    if ahead and len(names) > 1 and ahead != [found["dominant"]]:
        yield f"Better than bots that play freely: {_some(ahead)}."


def _leaders(data: Data) -> Iterator[str]:
    comebacks = data["figures"]["comebacks"]
    if comebacks and comebacks["games"] >= FEWEST_GAMES:
        if comebacks["high"] < _FEW_COMEBACKS:
            yield "The leader runs away."
        yield f"Whoever leads at halfway goes on to lose {figure(comebacks, True)} of the time."


def _choices(data: Data) -> Iterator[str]:
    figures = data["figures"]
    if not figures["choices"]:
        yield "Nobody ever has one."
        return
    noun, idle = (
        ("turn", figures["idle_turns"]) if figures["turns"] else ("decision", figures["forced"])
    )
    if idle["value"]:
        yield f"{parts(idle, True)[0]} of {noun}s offer no real choice."
    else:
        yield f"Every {noun} offers one."
    yield f"On average there are {figures['choices']['value']:.1f} moves to choose from."


def _length(data: Data) -> Iterator[str]:
    if minutes := data["minutes"]:
        assumed = [
            f"{minutes['seconds'][name]:g} s for {words}"
            for name, (_, _, words) in pace.STEPS.items()
            if minutes["counts"][name]
        ]
        about = counted(max(1, round(minutes["value"])), "minute")
        yield f"About {about} at a table, allowing {listing(assumed)}."


_TOPICS = {
    "Seats": _seats,
    "Cards": _cards,
    "Combos": _moves("combos", "making"),
    "Actions": _moves("actions", "using"),
    "Strategies": _strategies,
    "Skill": _skill,
    "Leaders": _leaders,
    "Choices": _choices,
    "Length": _length,
}
