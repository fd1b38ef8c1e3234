"""Shows that the simulation can fail: each test puts one known fault back, and expects it to be caught.

It takes some minutes, so pytest runs it only by name: ``pytest tests/simulation/put_back_faults.py``.
"""

import pytest

from bookkeeping.ledger import identity, invariants, periods, refunds, tax_figures
from bookkeeping.reconciliation import comparison, inquiry, matcher, rematching, withdrawing
from bookkeeping.reconciliation.bank import debts, repeats, scope, settling
from bookkeeping.reconciliation.purchases import Standing
from tests.simulation.machine import Simulation

_MOST_STEPS = 6_000


def _without_rule(monkeypatch, *rules):
    monkeypatch.setattr(invariants, "BOOK_RULES", [each for each in invariants.BOOK_RULES if each not in rules])


def no_refund_rules(monkeypatch):
    _without_rule(monkeypatch, invariants.refunds_have_their_purchase, invariants.refunds_are_within_purchase)


def no_month_total_rule(monkeypatch):
    _without_rule(monkeypatch, invariants.month_total_stands_alone)


def approval_zeros_matter(monkeypatch):
    monkeypatch.setattr(identity, "approval_key", str)
    monkeypatch.setattr(comparison, "approval_key", str)


def no_cover_question_for_a_typed_or_photographed_invoice(monkeypatch):
    monkeypatch.setattr(inquiry.Inquiry, "coverable", [])


def left_out_rows_are_forgotten(monkeypatch):
    monkeypatch.setattr(matcher, "DISMISSED", (Standing.VOID,))


def an_undo_derives_nothing_again(monkeypatch):
    monkeypatch.setattr(withdrawing, "derive_without", lambda *arguments: [])


def an_edit_leaves_the_vat_behind(monkeypatch):
    """As released, with no rule that would refuse it either."""
    monkeypatch.setattr(tax_figures, "refitted", lambda before, after: after)
    fitting = (invariants.vat_fits_total, invariants.tax_figures_fit_total)
    monkeypatch.setattr(invariants, "ENTRY_RULES", [each for each in invariants.ENTRY_RULES if each not in fitting])


def a_refund_comes_off_the_business_account(monkeypatch):
    monkeypatch.setattr(refunds, "_lines", lambda purchase, refund, other_refunds: [])


def closed_periods_are_open(monkeypatch):
    monkeypatch.setattr(periods, "require_open", lambda shop, days: None)


def a_new_entry_rematches_nothing(monkeypatch):
    monkeypatch.setattr(rematching, "after_entries", lambda *arguments: None)


def a_new_record_explains_no_bank_row_again(monkeypatch):
    monkeypatch.setattr(scope, "around_records", lambda shop, changed: set())


def an_account_in_two_layouts_is_two_accounts(monkeypatch):
    monkeypatch.setattr(repeats, "duplicates", lambda rows: {})


def an_invoice_is_never_paid_in_parts(monkeypatch):
    monkeypatch.setattr(settling._Settler, "pay_on_account", lambda settler: None)


def a_voided_paper_returns_through_the_bank(monkeypatch):
    owed_krw = debts._owed_krw
    monkeypatch.setattr(debts, "_owed_krw", lambda each: 0 if debts.Debt(each, 0).is_voided_paper else owed_krw(each))


FAULTS = [
    no_refund_rules,
    no_month_total_rule,
    approval_zeros_matter,
    no_cover_question_for_a_typed_or_photographed_invoice,
    left_out_rows_are_forgotten,
    an_undo_derives_nothing_again,
    an_edit_leaves_the_vat_behind,
    a_refund_comes_off_the_business_account,
    closed_periods_are_open,
    a_new_entry_rematches_nothing,
    a_new_record_explains_no_bank_row_again,
    an_account_in_two_layouts_is_two_accounts,
    an_invoice_is_never_paid_in_parts,
    a_voided_paper_returns_through_the_bank,
]


@pytest.mark.parametrize("put_back", FAULTS)
def test_the_simulation_catches(put_back, shop, owner, monkeypatch, capsys):
    put_back(monkeypatch)
    simulation = Simulation(shop, owner, steps=_MOST_STEPS, seed=0)
    with pytest.raises(AssertionError) as caught:
        simulation.run()
    with capsys.disabled():
        print(f"\n{put_back.__name__}: step {simulation.steps_taken}, {str(caught.value).splitlines()[0]}")
