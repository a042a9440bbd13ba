"""The few plain sentences that open a report. Each claim rests on a test that was passed."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.lab.estimates import FEWEST_GAMES
from rulesrun.lab.wording import (
    Data,
    counted,
    figure,
    item_name,
    item_phrase,
    ordinal,
    percent,
    side_name,
)
from rulesrun.syntax import limits
from rulesrun.wording.words import listing, player_name

_ITEMS_TOLD = 3
_NAMES_LISTED = 5
_MANY_TIES = 0.1


def of_simulation(data: Data) -> list[Data]:
    """`kind` is for programs: see docs/balance.md."""
    found = [*trouble(data)]
    if data["finished"] >= FEWEST_GAMES:
        found += [*_fairness(data), *_skill(data), *_drama(data), *_items(data)]
    else:
        text = f"It takes at least {FEWEST_GAMES} finished games to find anything."
        found += [("too_few", text), *_skill(data)]
    return [{"kind": kind, "text": text} for kind, text in found]


_STALLING = (
    " Bots would sooner stall than lose, so if a player can put off the end, add a limit such as "
    "`end when turn-number is 200`."
)


def trouble(data: Data) -> Iterator[tuple[str, str]]:
    games = counted(data["games"], "game")
    if data["unsafe"]:
        yield "unsafe", f"These figures are unsafe: {data['unsafe']}."
    if data["failed"]:
        yield "failed", f"{data['failed']:,} of {games} failed, and count towards no figure."
    if data["unfinished"]:
        is_often = 2 * data["unfinished"] > data["games"]
        cap = f"were still going after {limits.DECISIONS:,} decisions"
        yield (
            "unfinished",
            f"{data['unfinished']:,} of {games} {cap}, and were stopped.{_STALLING * is_often}",
        )
    for team in [team for team in data["by_team"] if team["splits"]][:1]:
        text = (
            f"{side_name(team['seats'])} seem to be partners, yet in {team['splits']:,} of {games} "
            "one won without the other, so bots may play them as rivals. Declare them with "
            "`teams:`, or mend the tie-breaks on the `winner:` line."
        )
        yield "split_partners", text


def common_wins(data: Data) -> str:
    lost = data["figures"]["no_winner"]
    won = lost | {"value": 1 - lost["value"], "low": 1 - lost["high"], "high": 1 - lost["low"]}
    who = "The player wins" if data["players"] == 1 else "The players win together in"
    return f"{who} {figure(won, True)} of games."


def _fairness(data: Data) -> Iterator[tuple[str, str]]:
    seats, fair = data["by_seat"], percent(data["fair_share"])
    if len(data["teams"]) == 1:
        yield "cooperative", common_wins(data)
        return
    if len(set(data["seats"])) > 1:
        shares = [f"{_seat(row)} ({row['bot']}) {figure(row['wins'], True)}" for row in seats]
        yield "bots", f"The bots differ, so this is no test of fairness: {listing(shares)}."
        return
    is_seating = data["order_is_seating"]
    by_order = [] if is_seating else data["by_order"]
    ahead = [t for t in data["by_team"] if t["is_clear"] and t["wins"]["value"] > t["fair_share"]]
    for team in ahead:
        share = f"{figure(team['wins'], True)}; fair is {percent(team['fair_share'])}"
        yield "seat_bias", f"The side of {side_name(team['seats'])} wins {share}."
    claims = [("seat_bias", row) for row in _ends(seats) if not ahead]
    claims += [("order_bias", row) for row in _ends(by_order)]
    for kind, row in claims:
        if kind == "order_bias":
            who = f"The {ordinal(row['order'])} player"
        else:
            who = f"The {ordinal(row['seat'])} player, {_seat(row)}," if is_seating else _seat(row)
        yield kind, f"{who} wins {figure(row['wins'], True)}; fair is {fair}."
    if not claims and not ahead:
        wins = [row["wins"] for row in (*seats, *by_order)]
        low, high = min(w["low"] for w in wins), max(w["high"] for w in wins)
        what = "seat or place in the order of play" if by_order else "seat"
        span = f"Their intervals span {percent(low)} to {percent(high)}; fair is {fair}."
        yield "no_bias", f"No {what} wins more or less than luck can explain. {span}"


def _ends(rows: list[Data]) -> list[Data]:
    """The best and the worst of those that clearly differ from a fair share."""
    if not rows:
        return []
    middle = sum(row["wins"]["value"] for row in rows) / len(rows)
    clear = sorted((row for row in rows if row["is_clear"]), key=lambda row: -row["wins"]["value"])
    best = [row for row in clear[:1] if row["wins"]["value"] > middle]
    worst = [row for row in clear[-1:] if row["wins"]["value"] < middle]
    return best if best and len(rows) == 2 else best + worst


def _seat(row: Data) -> str:
    return player_name(row["seat"])


def _skill(data: Data) -> Iterator[tuple[str, str]]:
    skill = data["skill"]
    if not skill:
        return
    wins = f"{figure(skill['wins'], True)} of {counted(skill['wins']['games'], 'game')}"
    if skill["fair_share"] is None:
        yield "skill_unclear", f"With {skill['bot']} in every seat, they win {wins}."
        return
    result = f"against random bots, {skill['bot']} wins {wins}"
    result += f"; luck alone gives {percent(skill['fair_share'])}."
    if skill["is_clear"] and skill["wins"]["value"] > skill["fair_share"]:
        yield "skill", f"Skill matters: {result}"
    elif skill["wins"]["low"] > skill["fair_share"]:
        yield (
            "skill_unclear",
            f"Skill seems to matter, but it takes more games to be sure: {result}",
        )
    else:
        yield "skill_unclear", f"These games don't show whether skill matters: {result}"


def _drama(data: Data) -> Iterator[tuple[str, str]]:
    ties, comebacks = data["figures"]["ties"], data["figures"]["comebacks"]
    if ties["low"] > _MANY_TIES:
        yield "ties", f"{figure(ties, True)} of games end in a tie."
    if comebacks and comebacks["games"] >= FEWEST_GAMES:
        share = figure(comebacks, True)
        yield (
            "comebacks",
            f"When someone leads at halfway, another player wins {share} of the time.",
        )


def _items(data: Data) -> Iterator[tuple[str, str]]:
    def surest_edge(item: Data) -> float:
        edge: float = min(abs(item["edge"]["low"]), abs(item["edge"]["high"]))
        return edge

    clear = sorted((i for i in data["items"] if i["is_clear"]), key=surest_edge, reverse=True)
    told: list[Data] = []
    for item in clear:
        # One of each kind and name, or the list would be all cards that reach the scoring pile.
        if all(item["kind"] != other["kind"] and item["name"] != other["name"] for other in told):
            told.append(item)
    for item in told[:_ITEMS_TOLD]:
        having, lacking = figure(item["wins_with"], True), figure(item["wins_without"], True)
        yield "item", f"Players who {item_phrase(item)} win {having}; the rest win {lacking}."
    never = [
        item_name(item)
        for item in data["items"]
        if item["kind"] != "card" and not item["games"]["value"]
    ]
    if never:
        more = len(never) - _NAMES_LISTED
        names = listing(never[:_NAMES_LISTED] + ([f"{more} more"] if more > 0 else []))
        yield "never", f"Never seen in {counted(data['finished'], 'game')}: {names}."
