"""What a seat is sent, and what it is not."""

import json
import random
import re

import pytest

import rulesrun
from rulesrun.check.sources import bundled_games
from rulesrun.wording.story import Story, with_asides


def seed_giving_parry_to(path, holder):
    game = rulesrun.load(path)
    for seed in range(100):
        zones = game.new_state(seed).view(rulesrun.EVERYTHING).to_dict()["zones"]
        if any(
            z["owner"] == holder and {"name": "Parry", "tokens": {}} in z["cards"] for z in zones
        ):
            return seed
    raise AssertionError


def without_tickets(client):
    return re.sub(r'"ticket": "[^"]*"', "", json.dumps(client.received))


def test_being_asked_to_react_and_declining_leaves_no_trace(sit, duel):
    told = {}
    for holder in (None, 1, 2):
        session, _, *seats = sit(duel, seed=seed_giving_parry_to(duel, holder))
        for _ in range(2):
            assert seats[0].play("Strike") is None
            if holder:
                assert seats[holder].play("Decline") is None
        assert len(session.moves) == (4 if holder else 2)
        told[holder] = [without_tickets(seat) for seat in seats]
    assert told[None][0] == told[1][0] == told[2][0]
    assert told[None][2] == told[1][2]
    assert told[None][1] == told[2][1]


def test_an_action_and_its_outcome_arrive_together_even_after_a_reload(sit, duel):
    session, _, actor, holder, other = sit(duel, seed=seed_giving_parry_to(duel, 1))
    before = list(other.received)
    actor.play("Strike")
    reloaded = type(other)(other.hub, session.chairs[2].secret)
    assert other.received == reloaded.received == before
    holder.play("Parry")
    for client in (other, reloaded):
        told = [message["event"]["kind"] for message in client.received if "event" in message]
        assert told[:3] == ["action", "reaction", "cancel"]


def test_a_simultaneous_choice_sends_the_others_nothing(sit):
    _, _, first, second, third = sit("beef", players=3)
    before = len(first.received), len(second.received)
    assert third.play(third.last("view")["decision"]["moves"][0]["label"]) is None
    assert (len(first.received), len(second.received)) == before
    assert third.last("view")["decision"] is None


@pytest.mark.parametrize("name", bundled_games())
def test_a_seat_gets_its_own_view_and_events_and_nothing_else(sit, name):
    session, _, *seats = sit(name, seed=987654321)
    choose = random.Random(1).choice
    for _ in range(40):
        if waiting := session.match.waiting_for():
            seat = choose(waiting)
            view, true = seats[seat].last("view"), session.match.state_of(seat).view(seat).to_dict()
            assert view["zones"] == true["zones"]
            assert seats[seat].play(choose(view["decision"]["moves"])["label"]) is None
    while (waiting := session.match.waiting_for()) and seats[waiting[0]].last("view")["chain"]:
        seats[waiting[0]].play(seats[waiting[0]].last("view")["decision"]["moves"][-1]["label"])
    for seat, client in enumerate(seats):
        kinds = {message["type"] for message in client.received}
        assert kinds <= {"game", "seats", "story", "event", "view", "accepted"}
        events = client.last("events") + [m["event"] for m in client.received if "event" in m]
        story, state = [line["text"] for line in client.last("lines")], session.match.state
        for retold in (event["retold"] for event in events if "retold" in event):
            story[len(story) - retold["dropped"] :] = [line["text"] for line in retold["lines"]]
        assert story == [line.text for line in Story(state.game.rules, seat).so_far(state.log)]
        own = [with_asides(event, seat) for event in state.log if event.is_told_to(seat)]
        bare = [{key: event[key] for key in event if key != "retold"} for event in events]
        assert bare == json.loads(json.dumps(own)) and len(own) == len(state.events(seat))
        for secret in ("987654321", session.host_secret, *(c.secret for c in session.chairs)):
            assert secret not in json.dumps(client.received)


def test_the_host_sees_hidden_cards_only_on_asking(sit, duel):
    _, host, *_ = sit(duel)

    def hidden():
        return sum(zone["cards"].count(None) for zone in host.last("view")["zones"])

    assert hidden() == 4
    host.ask("see all", on=True)
    assert hidden() == 0


def test_the_host_follows_whichever_of_their_seats_is_asked(sit, duel):
    _, host = sit(duel, seats=["you"] * 3, seed=seed_giving_parry_to(duel, 2))
    host.play("Strike")
    assert host.last("view")["seat"] == 2
    assert [link["name"] for link in host.last("view")["chain"]] == ["Strike"]


def test_looking_back_changes_nothing_for_others(sit, duel):
    session, host, first, *_ = sit(duel, seed=seed_giving_parry_to(duel, None))
    first.play("Strike")
    count = len(first.received)
    host.ask("look back", moves=0)
    assert host.last("view")["scores"] == [0, 0, 0]
    assert (len(first.received), session.match.state.scores) == (count, [1, 0, 0])
