"""What the books already know of one purchase that is photographed, typed, edited or restored."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

from bookkeeping.ledger import refunds, returned_items
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import covering, doubts, matcher
from bookkeeping.reconciliation.comparison import Match, MatchKey, Origin, adding_up, may_be_part
from bookkeeping.reconciliation.doubts import Doubt
from bookkeeping.reconciliation.neighbourhood import relatives_of, with_taught_name
from bookkeeping.reconciliation.purchases import COUNTED, DISMISSED, Purchase, Standing, are_of_one_kind, verdict
from bookkeeping.reconciliation.relatives import Relatives
from bookkeeping.shops.models import Shop
from extraction.findings import Finding
from extraction.validation import TOLERANCE_KRW

_MOST_ASKED = 3  # entries, for one doubt


class Inquiry:
    """Waiting rows raise no doubt here: they are in no total, and are matched again once the entry is stored."""

    def __init__(
        self,
        shop: Shop,
        values: EntryValues,
        origin: Origin,
        *,
        is_sample: bool = False,
        entry: Entry | None = None,
        may_join: bool = True,
    ) -> None:
        """``entry`` is the stored entry that the values are meant for. Without ``may_join``, every match is asked."""
        self._may_join = may_join and entry is None and origin == Origin.PHOTO
        self._shop = shop
        self._entry = entry
        self._is_sample = is_sample
        self.values = values
        self.refunded = self._find_refunded(values)
        if self.refunded:
            self.values = refunds.booked_like(self.refunded, values, refund_id=entry.pk if entry else None)

        keys = with_taught_name(MatchKey.of(values), Defaults(shop))
        if self.values.merchant != values.merchant:
            keys.append(MatchKey.of(self.values))
        if values.original_approval_number:
            keys.append(keys[0]._replace(approval_number=values.original_approval_number))
        known = relatives_of(shop, keys, is_sample=is_sample)
        if entry and (stored := known.entry(entry.pk)):
            self.purchase = replace(stored, keys=keys)
        else:
            self.purchase = Purchase(keys, origin=origin)
        self._relatives = Relatives([each for each in known.purchases if not (entry and each.entry_id == entry.pk)])

    def _find_refunded(self, values: EntryValues) -> Entry | None:
        if not values.is_refund or (self._entry and not values.refund_of_id):
            return None
        return refunds.PurchaseFinder(self._shop, [values], is_sample=self._is_sample).find(values)

    @cached_property
    def verdicts(self) -> dict[Purchase, Match]:
        """Of the counted purchases that it may be, the likeliest first."""
        found = self._relatives.index.matches(self.purchase, Match.ASK, COUNTED)
        own_ids = set(self._entry.covers.values_list("pk", flat=True)) if self._entry else set()
        verdicts = {other: verdict(self.purchase, other) for other in found if other.entry_id not in own_ids}
        return dict(sorted(verdicts.items(), key=lambda pair: (-pair[1], pair[0].origin != Origin.LIST)))

    @cached_property
    def joins(self) -> Purchase | None:
        """The entry that a new photo certainly belongs to, if only lists have shown that purchase so far."""
        if not self._may_join:
            return None
        best = max(self.verdicts.values(), default=Match.NO)
        for other, match in self.verdicts.items():
            is_certain = match == best > Match.ASK and other.is_entry and other.origin == Origin.LIST
            if is_certain and matcher.may_join(self.purchase, other, self._relatives):
                return other
        return None

    @cached_property
    def charges(self) -> list[Purchase]:
        """Entries from lists that add up to it: one bill that several cards paid. Some of them may still wait."""
        if self._entry or any(match > Match.ASK for match in self.verdicts.values()):
            return []
        day = self.purchase.key.purchased_on
        of_the_day = self._relatives.sellers.of(self.purchase, day, day)
        listed = [each for each in of_the_day if each.standing == Standing.LIVE and each.origin == Origin.LIST]
        layouts = {layout for each in listed for layout in each.layouts}
        listed += [each for each in of_the_day if each.standing == Standing.WAITING and each.layouts & layouts]
        chosen = (adding_up(key, [each.key for each in listed]) for key in self.purchase.keys)
        charges = [listed[index] for index in next(filter(None, chosen), ())]
        return charges if any(each.is_entry for each in charges) else []

    @cached_property
    def duplicates(self) -> list[Purchase]:
        alike = {other: match for other, match in self.verdicts.items() if are_of_one_kind(self.purchase, other)}
        best = max(alike.values(), default=Match.NO)
        return [other for other, match in alike.items() if match == best][:_MOST_ASKED]

    @cached_property
    def invoices(self) -> list[Purchase]:
        return self._relatives.invoices_for(self.purchase)[:_MOST_ASKED]

    @cached_property
    def coverable(self) -> list[Purchase]:
        """The live entries that it may count: an invoice's purchases, or charges that may have paid part of a bill."""
        if not self.purchase.is_invoice:
            return self._possible_charges()
        live = [each for each in self._relatives.coverable_by(self.purchase) if each.is_entry]
        return [each for each in live if covering.room_krw(self.purchase, each.key) and each is not self.joins]

    def _possible_charges(self) -> list[Purchase]:
        """The card that paid the rest may be another issuer's, whose list has not come."""
        key = self.purchase.key
        if self._entry or self.charges or self.duplicates or key.payment_method == "cash":
            return []
        return [
            each
            for each in self._relatives.sellers.of(self.purchase, key.purchased_on, key.purchased_on)
            if each.standing == Standing.LIVE and each.origin == Origin.LIST and may_be_part(key, each.key)
        ]

    @cached_property
    def suggested(self) -> list[Purchase]:
        if not self.purchase.is_invoice:
            return []
        others = self._relatives.unpaid_invoices_like(self.purchase) if self.coverable else []
        chosen = covering.suggested(self.purchase.key, [each.key for each in self.coverable], others)
        return [each for index, each in enumerate(self.coverable) if index in chosen]

    def dismissed(self, at_least: Match) -> list[Purchase]:
        return list(self._relatives.index.matches(self.purchase, at_least, DISMISSED))

    def voided_photos(self) -> list[Finding]:
        """What ``findings`` leaves unasked, since it takes a new photo for the wish to redo the purchase."""
        voided = [other for other in self.dismissed(Match.ASK) if other.origin == Origin.PHOTO]
        return [_about(doubts.DISMISSED, other) for other in voided[:1]]

    def findings(self, covers: Collection[int] | None = None) -> list[Finding]:
        """``covers`` are the ids of the entries that a person ticked as counted by this invoice."""
        if self.joins:
            return []
        return [*self._same_purchase(), *self._covering(covers), *self._refund()]

    def _same_purchase(self) -> Iterator[Finding]:
        if self.charges:
            if self.purchase.origin == Origin.TYPED:
                yield _about(doubts.LIKELY_DUPLICATE, self.charges[0])
            return
        paid_ids = set()
        for other in self.duplicates:
            whole = self._relatives.entry(other.entry_id or 0) or other
            if other.standing == Standing.PAYMENT and whole.is_invoice:
                paid_ids.add(whole.entry_id)
                yield _about(doubts.INVOICE_COVERS, whole)
            else:
                yield _about(doubts.LIKELY_DUPLICATE, other)
        if max((self.verdicts[other] for other in self.duplicates), default=Match.NO) > Match.ASK:
            return
        for cost in self._relatives.months_costs_like(self.purchase):
            # Two wages may be equal, so typing another name is no reason to ask.
            may_be_it = self.purchase.origin != Origin.TYPED or self.purchase.has_seller_of(cost)
            if may_be_it and cost not in self.duplicates:
                yield _about(doubts.LIKELY_DUPLICATE, cost)
        for invoice in self.invoices:
            if invoice.entry_id not in paid_ids:
                yield _about(doubts.INVOICE_COVERS, invoice)
        # Typing a purchase again, or photographing it again, is how a voided one is redone.
        if self.purchase.origin == Origin.PHOTO and not self._entry:
            unseen = [other for other in self.dismissed(Match.ASK) if other.origin != Origin.PHOTO]
            yield from (_about(doubts.DISMISSED, other) for other in unseen[:1])

    def _covering(self, covers: Collection[int] | None) -> Iterator[Finding]:
        if not self.coverable:
            return
        doubt = doubts.COVERS_NOTES if self.purchase.is_invoice else doubts.PAID_IN_PART
        yield doubt.about(
            total_krw=self.values.total_krw,
            count=len(self.suggested),
            notes_krw=sum(each.key.total_krw for each in self.suggested),
            candidate_ids=_listed(self.coverable),
            suggested_ids=_listed(self.suggested),
        )
        covered_krw = covering.largest_side_krw(each.key for each in self.to_cover(covers))
        if covered_krw > self.values.total_krw + TOLERANCE_KRW:
            yield doubts.COVERS_MORE.about(total_krw=self.values.total_krw, covered_krw=covered_krw)

    def to_cover(self, covers: Collection[int] | None) -> list[Purchase]:
        """What the person ticked or, if a program did not say, what was proposed to it."""
        return self.suggested if covers is None else [each for each in self.coverable if each.entry_id in covers]

    def _refund(self) -> Iterator[Finding]:
        total_krw = self.values.total_krw
        if not self.values.is_refund or (self._entry and self.refunded):
            return
        if self.refunded:
            left_krw = refunds.left_to_refund(self.refunded)
            if total_krw > left_krw:
                yield doubts.REFUND_ABOVE_PURCHASE.about(
                    total_krw=total_krw, left_krw=left_krw, entry_id=self.refunded.pk
                )
            elif returned_items.are_unknown(self.values, self.refunded.values):
                yield doubts.RETURNED_ITEMS.about(total_krw=total_krw, purchase_id=self.refunded.pk)
            return
        numbered, of_seller = self._relatives.refundable_by(self.purchase)
        possible = numbered or of_seller
        fitting = [each for each in possible if each.left_to_refund_krw >= total_krw]
        if fitting and all(each.standing in DISMISSED for each in fitting):
            yield _about(doubts.REFUND_OF_DISMISSED, fitting[-1])
        elif not fitting and (counted := [each for each in possible if each.is_entry and each.standing in COUNTED]):
            most = max(counted, key=lambda each: each.left_to_refund_krw)
            yield doubts.REFUND_ABOVE_PURCHASE.about(
                total_krw=total_krw, left_krw=most.left_to_refund_krw, entry_id=most.entry_id or 0
            )


def _about(doubt: Doubt, other: Purchase) -> Finding:
    about: dict[str, int | str] = {"entry_id": other.entry_id} if other.entry_id else {}
    if doubt.answer_is_about == "token":
        about["token"] = other.token
    return doubt.about(date=other.key.purchased_on.isoformat(), total_krw=abs(other.key.total_krw), **about)


def _listed(purchases: list[Purchase]) -> str:
    """A finding's values are numbers and text."""
    return " ".join(str(each.entry_id) for each in purchases)
