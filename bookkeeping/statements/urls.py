from django.urls import include, path

from bookkeeping.statements.views import files, invoices, rows

_file = [
    path("", files.statement_page, name="statement"),
    path("columns/", files.columns, name="statement_columns"),
    path("password/", files.password, name="statement_password"),
    path("year/", files.year, name="statement_year"),
    path("import/", files.accept, name="import_statement"),
    path("discard/", files.discard, name="discard_statement"),
    path("undo/", files.undo, name="undo_statement"),
]

urlpatterns = [
    path("statements/", rows.overview, name="statements"),
    path("statements/upload/", files.upload, name="upload_statement"),
    path("statements/<int:statement_id>/", include(_file)),
    path("statements/rows/", rows.act, name="statement_rows"),
    path("statements/rows/<int:row_id>/answer/", rows.answer, name="answer_row"),
    path("statements/rows/<int:row_id>/separate/", rows.separate, name="separate_row"),
    path("statements/rows/<int:row_id>/invoice/", invoices.of_row, name="book_invoice"),
    path("entries/<int:entry_id>/covers/", invoices.of_entry, name="invoice_covers"),
    path("receipts/<int:receipt_id>/attach/", rows.attach_receipt, name="attach_receipt"),
]
