"""What makes the site an app on a phone, to which the gallery can share photos."""

from django.contrib import messages
from django.contrib.staticfiles import views as staticfiles
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from bookkeeping.shops.models import roles_with


def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"app-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    files = [{"name": "file", "accept": ["image/*", "application/pdf"]}]
    share = {"action": reverse("share"), "method": "POST", "enctype": "multipart/form-data", "params": {"files": files}}
    described = {
        "name": _("Jangbu"),
        "start_url": "/",
        "display": "standalone",
        "background_color": "#f5f6f2",
        "theme_color": "#ffffff",
        "icons": icons,
        "share_target": share,
    }
    return JsonResponse(described, content_type="application/manifest+json")


def service_worker(request: HttpRequest) -> HttpResponseBase:
    """From the root, since a worker sees only the addresses below its own."""
    response = staticfiles.serve(request, "js/service-worker.js", insecure=True)
    response["Content-Type"] = "text/javascript"  # Django asks Windows' registry, which may say text/plain
    return response


@csrf_exempt
def share(request: HttpRequest) -> HttpResponse:
    """Takes no file: a share has no CSRF token. The service worker keeps the files for the upload page to send."""
    if request.method == "POST":
        messages.error(request, _("The shared files did not arrive. Please share them once more."))
    if not request.user.is_authenticated:
        return redirect(reverse("account_login", query={"next": request.path}))
    shop_ids = request.user.memberships.filter(role__in=roles_with("upload")).values_list("shop", flat=True)[:2]
    return redirect("inbox", shop_ids[0]) if len(shop_ids) == 1 else redirect(reverse("shops", query={"to": "inbox"}))
