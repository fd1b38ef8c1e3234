from django.urls import include, path

from bookkeeping.receipts.views import files, inbox, joins, review

_receipt = [
    path("", review.receipt_page, name="receipt"),
    path("confirm/", review.confirm, name="confirm"),
    path("split/", review.split, name="split"),
    path("keep-whole/", review.keep_whole, name="keep_whole"),
    path("replace/", review.replace_photo, name="replace_photo"),
    path("read-again/", review.read_again, name="read_again"),
    path("discard/", review.discard, name="discard"),
    path("undo-discard/", review.undo_discard, name="undo_discard"),
    path("reopen/", review.reopen, name="reopen"),
    path("separate/", review.separate, name="separate_photo"),
    path("take-apart/", joins.take_apart, name="take_apart"),
    path("pages/<int:page>.jpg", files.image, name="receipt_image"),
    path("thumbnail.jpg", files.thumbnail, name="receipt_thumbnail"),
    path("original/", files.original, name="receipt_original"),
]

urlpatterns = [
    path("receipts/", inbox.inbox, name="inbox"),
    path("receipts/review/", review.review, name="review"),
    path("receipts/join/", joins.join, name="join_photos"),
    path("receipts/<int:receipt_id>/", include(_receipt)),
    path("uploads/<int:upload_id>/approve-old-dates/", inbox.approve_old_dates, name="approve_old_dates"),
    path("samples/", inbox.add_samples, name="add_samples"),
    path("samples/remove/", inbox.remove_samples, name="remove_samples"),
]
