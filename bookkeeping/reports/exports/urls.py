from django.urls import path

from bookkeeping.reports.exports import views

urlpatterns = [
    path("exports/", views.exports, name="exports"),
    path("exports/file/", views.export_file, name="export_file"),
]
