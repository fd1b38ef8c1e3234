"""A photo of a purchase that the ledger already knows from a statement or an invoice."""

from typing import Any

from django.db.models import Sum

from bookkeeping.ledger import matching
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.matching import Facts, Match
from bookkeeping.ledger.models import Basis, Entry, EntryQuerySet, Evidence
from bookkeeping.ledger.values import SALE_KINDS, EntryValues
from bookkeeping.shops.models import Shop

_FILLED = ("purchased_time", "business_number", "approval_number", "original_approval_number", "card_last4", "lines")


class Known:
    """What the books hold of one photographed purchase."""

    def __init__(self, shop: Shop, values: EntryValues, *, is_sample: bool) -> None:
        rule = Defaults(shop).rule_for(values)
        self._read = Facts.of(values)
        self._names = [self._read, *([self._read._replace(merchant=rule.name)] if rule and rule.name else [])]
        self._books = Entry.objects.live().filter(shop=shop, is_sample=is_sample).exclude(kind__in=SALE_KINDS)
        day = values.purchased_on
        nearby = self._books.filter(purchased_on__range=(day - matching.NEARBY, day + matching.NEARBY))
        self._unseen = _with_facts(nearby.filter(basis=Basis.STATEMENT, postings=None))

    def best(self) -> tuple[Match, int]:
        """The statement's entry, still without a photo, that is most like it; its id is 0 if there is none."""
        verdicts = [(max(matching.compare(name, facts) for name in self._names), pk) for pk, facts in self._unseen]
        return max(verdicts, key=lambda verdict: verdict[0], default=(Match.NO, 0))

    def charges(self) -> list[int]:
        """Several such entries that add up to it."""
        chosen = matching.adding_up(self._names[-1], [facts for _pk, facts in self._unseen])
        return [self._unseen[index][0] for index in chosen]

    def invoice(self) -> Entry | None:
        """One that may already count it."""
        day = self._read.purchased_on
        days = (day - matching.PAID_WITHIN, day + matching.PAID_WITHIN)
        for pk, facts in _with_facts(self._books.filter(evidence__in=matching.INVOICES, purchased_on__range=days)):
            if any(matching.may_cover(facts, name) for name in self._names):
                invoice = self._books.get(pk=pk)
                payments = invoice.covers.exclude(evidence=Evidence.DELIVERY_NOTE)
                paid = payments.aggregate(sum=Sum("total_krw", default=0))["sum"]
                if self._read.evidence == Evidence.DELIVERY_NOTE or paid + self._read.total_krw <= facts.total_krw:
                    return invoice
        return None

    def notes(self) -> list[Entry]:
        """The delivery notes that it lists, if it is an invoice."""
        if self._read.evidence not in matching.INVOICES:
            return []
        days = matching.days_covered(self._read.purchased_on)
        notes = self._books.filter(evidence=Evidence.DELIVERY_NOTE, purchased_on__range=days)
        return [note for note in notes if any(matching.may_cover(name, Facts.of(note.values)) for name in self._names)]


def additions(entry: EntryValues, photo: EntryValues) -> dict[str, Any]:
    """What a photo tells that its statement row did not. Printed VAT wins, since a list may have assumed a tenth."""
    changes = {name: getattr(photo, name) for name in _FILLED if not getattr(entry, name)}
    if photo.vat_krw is not None or photo.tax_free_krw is not None:
        changes |= {name: getattr(photo, name) for name in ("supply_krw", "vat_krw", "tax_free_krw")}
    if photo.account or entry.account == Account.OTHER:
        changes |= {"category": photo.category, "account": photo.account}
    changes |= {name: value for name in ("memo", "vehicle_id") if (value := getattr(photo, name))}
    return changes | {"merchant": photo.merchant or entry.merchant}


def _with_facts(entries: EntryQuerySet) -> list[tuple[int, Facts]]:
    return [(pk, Facts(*facts)) for pk, *facts in entries.order_by("pk").values_list("pk", *Facts._fields)]
