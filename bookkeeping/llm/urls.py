from django.urls import path

from bookkeeping.llm import views

urlpatterns = [path("settings/model/", views.model_settings, name="model_settings")]
