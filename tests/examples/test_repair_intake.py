from datetime import UTC, datetime

import pytest

from examples.repair_intake import HOLD_LIFE, SYSTEM, Desk
from extraction.llm.loop import Loop
from extraction.llm.run import Reason, Run
from tests.extraction.scripted import Scripted

NOW = datetime(2027, 1, 4, tzinfo=UTC)
SLOTS = ("find_slots", {"day": "2027-01-12"})


@pytest.fixture
def desk():
    return Desk("customer-1", now=lambda: NOW)


def talk(desk, *replies):
    return Loop(Scripted(*replies), SYSTEM, desk.tools()).advance(Run.start("It will not turn on."))


def ticket(hold, serial="SN-1001"):
    return "create_repair_ticket", {"serial": serial, "symptom": "no power", "slot_hold_id": hold}


def first_hold(results):
    return results[0].data["slots"][0]["slot_hold_id"]


def test_a_held_slot_is_booked_once(desk):
    run = talk(desk, [SLOTS], lambda results: [ticket(first_hold(results))] * 2, "Booked.")
    assert [result.status for _call, result in run.outcomes] == ["ok"] * 3
    assert list(desk.tickets) == ["2027-01-12 10:00"]


def test_someone_elses_serial_number_is_refused(desk):
    lookup = ("lookup_warranty", {"serial": "SN-2002"})
    run = talk(desk, [SLOTS, lookup], lambda results: [ticket(first_hold(results), "SN-2002")], "Sorry.")
    assert [(result.status, result.data) for _call, result in run.outcomes[1:]] == [("error", None)] * 2
    assert desk.tickets == {}


def test_slots_and_ticket_in_one_reply_make_no_ticket(desk):
    run = talk(desk, [SLOTS, ticket("hold_9f2c41d07b6e")], "Which slot?")
    assert ([result.status for _call, result in run.outcomes], desk.tickets) == (["ok", "needs_info"], {})


def test_an_expired_hold_makes_no_ticket(desk):
    def too_late(results):
        desk.now = lambda: NOW + HOLD_LIFE
        return [ticket(first_hold(results))]

    assert (talk(desk, [SLOTS], too_late, "Again?").outcomes[1][1].status, desk.tickets) == ("needs_info", {})


def test_an_endless_conversation_is_handed_off_at_step_6(desk):
    run = talk(desk, [SLOTS])
    assert (run.reason, run.steps, len(run.outcomes)) == (Reason.STEPS, 6, 6)
