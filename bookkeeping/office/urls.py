from django.urls import path

from bookkeeping.office import views

urlpatterns = [
    path("office/", views.client_table, name="clients"),
    path("office/add/", views.add_shops, name="add_shops"),
    path("office/password-link/", views.client_password_link, name="client_password_link"),
]
