from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.utils.translation import gettext_lazy as _
from django.views.i18n import set_language

from bookkeeping.receipts.views import inbox, installing
from bookkeeping.statements.views import misplaced

admin.site.enable_nav_sidebar = False
admin.site.unregister([EmailAddress, Authenticator])  # the second would show its secret
admin.site.site_header = admin.site.site_title = _("Jangbu staff")
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]


def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")


handler500 = "bookkeeping.common.outages.server_error"

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("language/", set_language, name="set_language"),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service_worker"),
    path("share/", installing.share, name="share"),
    path("admin/", admin.site.urls),
    path("", include("bookkeeping.shops.urls")),
    path("", include("bookkeeping.phone.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.llm.urls")),
    path("", include("bookkeeping.reports.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.entries.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.sales.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.routine.urls")),
    path("shops/<int:shop_id>/uploads/", inbox.upload, {"take": misplaced.take}, name="upload"),
    path("shops/<int:shop_id>/", include("bookkeeping.receipts.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.statements.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.bank.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.arrivals.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.review.urls")),
    path("shops/<int:shop_id>/", include("bookkeeping.tax.urls")),
    path("shops/<int:shop_id>/income-tax/", include("bookkeeping.income_tax.urls")),
    path("", include("bookkeeping.chasing.urls")),
    path("", include("bookkeeping.office.urls")),
    path("", include("bookkeeping.office.queue_urls")),
    path("", include("bookkeeping.assistant.urls")),
    path("", include("bookkeeping.api.urls")),
    path("", include("bookkeeping.backups.urls")),
    path("", include("bookkeeping.monitoring.urls")),
]
