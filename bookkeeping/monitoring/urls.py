from django.urls import path

from bookkeeping.monitoring import views

urlpatterns = [path("metrics", views.metrics, name="metrics")]
