from django.urls import path

from bookkeeping.routine.views import checklist, costs, wages

urlpatterns = [
    path("checklist/", checklist.month_page, name="checklist"),
    path("checklist/glance/", checklist.glance, name="checklist_glance"),
    path("checklist/enter/", checklist.enter, name="enter_cost"),
    path("checklist/wage/", wages.enter_wage, name="enter_wage"),
    path("checklist/mark/", checklist.mark, name="mark_item"),
    path("entries/<int:entry_id>/own-share/", checklist.confirm_bill, name="confirm_bill"),
    path("recurring/new/", costs.new_cost, name="new_recurring"),
    path("recurring/<int:cost_id>/", costs.edit_cost, name="edit_recurring"),
    path("wages/", wages.month_page, name="wages"),
    path("wages/new/", wages.new_wage, name="new_wage"),
    path("wages/preview/", wages.preview, name="wage_preview"),
    path("wages/<int:wage_id>/", wages.edit_wage, name="edit_wage"),
]
