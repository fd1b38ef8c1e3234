from django.urls import include, path

from bookkeeping.entries.views import by_hand, entry, ledger, periods, rules, unsettled

_entry = [
    path("", entry.entry_page, name="entry"),
    path("edit/", entry.edit, name="edit_entry"),
    path("name/", entry.confirm_name, name="confirm_name"),
    path("void/", entry.void, name="void_entry"),
    path("restore/", entry.restore, name="restore_entry"),
    path("refund/", by_hand.new_refund, name="new_refund"),
    path("link/", entry.link_refund, name="link_refund"),
    path("returned/", entry.name_returned_items, name="returned_items"),
]

urlpatterns = [
    path("ledger/", ledger.ledger, name="ledger"),
    path("ledger/account/", ledger.change_account, name="change_account"),
    path("entries/new/", by_hand.new_entry, name="new_entry"),
    path("entries/sellers/", by_hand.sellers, name="known_sellers"),
    path("entries/unsettled/", unsettled.unsettled_list, name="unsettled"),
    path("entries/<int:entry_id>/", include(_entry)),
    path("rules/", rules.rule_list, name="rules"),
    path("rules/new/", rules.edit_rule, name="new_rule"),
    path("rules/<int:rule_id>/", rules.edit_rule, name="edit_rule"),
    path("rules/<int:rule_id>/delete/", rules.delete_rule, name="delete_rule"),
    path("periods/", periods.period_list, name="periods"),
    path("periods/<int:period_id>/reopen/", periods.reopen, name="reopen_period"),
]
