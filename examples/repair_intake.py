"""The tool loop at a repair shop's front desk, with no Django and no ledger.

Set up a model as in docs/models.md, then: python -m examples.repair_intake
"""

import os
import secrets
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from pydantic import BaseModel, Field

from extraction.llm.client import Client
from extraction.llm.history import Item
from extraction.llm.loop import Loop
from extraction.llm.run import Run
from extraction.llm.tools import Result, Tool
from extraction.model_reader.config import configured_reader

SYSTEM = "You take repair bookings. Check the warranty, offer slots, and book only the slot that the customer picks."
HOLD_LIFE = timedelta(minutes=10)
DEVICES = {"SN-1001": ("customer-1", date(2028, 3, 31)), "SN-2002": ("customer-2", date(2025, 8, 31))}


class Device(BaseModel):
    serial: str = Field(description="The serial number on the label. Example: SN-1001")


class Day(BaseModel):
    day: date = Field(description="The day of the visit, as YYYY-MM-DD. Example: 2027-01-12")


class Ticket(Device):
    symptom: str = Field(max_length=300, description="What is wrong, in the customer's words. Example: no power")
    slot_hold_id: str = Field(description="From find_slots, copied exactly. Example: hold_9f2c41d07b6e")


@dataclass
class Desk:
    """The customer comes from the login, so no argument can name another."""

    customer: str
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    holds: dict[str, tuple[str, datetime]] = field(default_factory=dict)  # a slot, and until when
    tickets: dict[str, Ticket] = field(default_factory=dict)  # by slot

    def lookup_warranty(self, asked: Device) -> Result:
        owner, until = DEVICES.get(asked.serial, ("", date.min))
        if owner != self.customer:  # the same words as for an unknown serial, which therefore cannot be probed
            return Result.failed("This customer has no such device.", "Ask them to read the label again.")
        return Result.ok({"covered": self.now().date() <= until, "until": until})

    def find_slots(self, asked: Day) -> Result:
        if asked.day <= self.now().date():
            return Result.needs_info("Visits start tomorrow.", "Ask for a later day.")
        free = [slot for hour in (10, 14, 16) if (slot := f"{asked.day} {hour}:00") not in self.tickets]
        offered = {f"hold_{secrets.token_hex(6)}": (slot, self.now() + HOLD_LIFE) for slot in free}
        self.holds |= offered
        return Result.ok({"slots": [{"at": slot, "slot_hold_id": key} for key, (slot, _) in offered.items()]})

    def create_repair_ticket(self, asked: Ticket) -> Result:
        if (warranty := self.lookup_warranty(asked)).status != "ok":
            return warranty
        slot, until = self.holds.get(asked.slot_hold_id, ("", self.now()))
        if self.tickets.get(slot) != asked and (until <= self.now() or slot in self.tickets):
            return Result.needs_info("That hold is unknown or has expired.", "Call find_slots, and ask again.")
        self.tickets[slot] = asked
        return Result.ok({"booked_for": slot})

    def tools(self) -> list[Tool]:
        warranty = "Says whether one of the customer's devices is under warranty. It gives no prices."
        slots = "Lists a day's free slots and holds them for ten minutes. It books nothing."
        ticket = "Books the slot that the customer chose. Never call it in the same reply as find_slots."
        return [
            Tool("lookup_warranty", warranty, Device, self.lookup_warranty, examples=({"serial": "SN-1001"},)),
            Tool("find_slots", slots, Day, self.find_slots),
            Tool("create_repair_ticket", ticket, Ticket, self.create_repair_ticket, effect="write"),
        ]


def main() -> None:
    reader = configured_reader(os.environ)
    if reader is None:
        sys.exit("Set JANGBU_READER and JANGBU_MODEL first: see docs/models.md.")
    desk = Desk("customer-1")
    loop = Loop(Client(reader.settings), SYSTEM, desk.tools())
    history: list[Item] = []
    print("Your device is SN-1001. What is wrong with it?")
    for line in sys.stdin:
        run = loop.advance(Run.start(f"[Today: {desk.now().date()}] {line}"), history)
        history += run.history
        print(run.answer or f"A colleague will take over. {run.summary}")


if __name__ == "__main__":
    main()
