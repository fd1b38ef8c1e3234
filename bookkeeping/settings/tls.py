"""Makes every client of a TLS broker check its certificate and host name."""

import ssl
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured


def checked_redis_url(url: str, ca_file: str) -> str:
    """kombu checks nothing unless told. It and the cache both read the URL's options, where the operator's own win."""
    parts = urlsplit(url)
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    if ca_file:
        options["ssl_ca_certs"] = ca_file
    options.update(parse_qsl(parts.query))
    # Celery's manual writes CERT_REQUIRED, which the cache refuses; kombu takes an unknown word to mean no check.
    options["ssl_cert_reqs"] = options["ssl_cert_reqs"].lower().removeprefix("cert_")
    if options["ssl_cert_reqs"] not in ("required", "optional", "none"):
        raise ImproperlyConfigured("In JANGBU_BROKER_URL, ssl_cert_reqs must be required, optional or none.")
    return parts._replace(query=urlencode(options)).geturl()


def checked_amqp_options(url: str, ca_file: str) -> dict[str, Any]:
    """Without ``server_hostname`` any host's certificate would do."""
    return {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": urlsplit(url).hostname, "ca_certs": ca_file or None}


def require_ca_file(ca_file: str, url: str) -> None:
    if not url.startswith(("rediss:", "amqps:")):
        raise ImproperlyConfigured("JANGBU_BROKER_CA needs a JANGBU_BROKER_URL of rediss:// or amqps://.")
    if not Path(ca_file).is_file():
        raise ImproperlyConfigured(f"JANGBU_BROKER_CA names {ca_file}, which is not a file.")
