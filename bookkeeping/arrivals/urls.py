from django.urls import path

from bookkeeping.arrivals import views

urlpatterns = [
    path("arrivals/", views.overview, name="arrivals"),
    path("arrivals/seen/", views.acknowledge, name="acknowledge_arrivals"),
    path("arrivals/<int:arrival_id>/again/", views.try_again, name="retry_arrival"),
    path("arrivals/senders/<int:sender_id>/remove/", views.remove_sender, name="remove_sender"),
]
