from django.urls import path

from bookkeeping.review import views

urlpatterns = [
    path("statements/sellers/", views.sellers, name="seller_review"),
    path("statements/sellers/purchases/", views.purchases, name="purchase_review"),
    path("statements/sellers/answer/", views.answer, name="answer_account"),
    path("statements/sellers/food/", views.answer_food, name="answer_seller_food"),
    path("entries/<int:entry_id>/account/", views.confirm_guess, name="confirm_account"),
    path("entries/<int:entry_id>/earlier/", views.change_earlier, name="change_earlier"),
]
