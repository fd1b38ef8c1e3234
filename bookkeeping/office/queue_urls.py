from django.urls import path

from bookkeeping.office import queue_views

urlpatterns = [
    path("office/queue/", queue_views.start, name="office_queue"),
    path("shops/<int:shop_id>/queue/", queue_views.item, name="queue_item"),
    path("shops/<int:shop_id>/queue/step/", queue_views.step, name="queue_step"),
    path("shops/<int:shop_id>/queue/skip/", queue_views.skip, name="queue_skip"),
    path("shops/<int:shop_id>/queue/discard/", queue_views.discard, name="queue_discard"),
    path("shops/<int:shop_id>/queue/undo/", queue_views.undo_discard, name="queue_undo"),
]
