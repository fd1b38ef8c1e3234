from django.urls import path

from bookkeeping.assistant import views

urlpatterns = [
    path("shops/<int:shop_id>/assistant/", views.chat, name="assistant"),
    path("shops/<int:shop_id>/assistant/turns/<int:turn_id>/", views.turn_part, name="turn"),
    path("shops/<int:shop_id>/assistant/turns/<int:turn_id>/decide/", views.decide, name="decide"),
    path("shops/<int:shop_id>/assistant/turns/<int:turn_id>/read/", views.reply_read, name="reply_read"),
]
