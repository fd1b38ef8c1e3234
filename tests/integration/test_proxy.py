"""examples/nginx.conf in a real nginx on loopback. Only its name, ports and certificate's paths are replaced."""

import hashlib
from contextlib import contextmanager, suppress

import pytest
import requests

from extraction.imaging.limits import MAX_FILE_BYTES
from tests import system_tools
from tests.bookkeeping.factories import picture
from tests.integration.server import EMAIL, PASSWORD, ROOT, wait_for
from tests.integration.test_tls_broker import keys  # noqa: F401
from tools.rig.installation import Installation, session
from tools.rig.servers import Service, free_port

pytestmark = [pytest.mark.slow, pytest.mark.needs("nginx")]

# What the system's own nginx.conf would give, with every file in the test's folder.
MAIN_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
error_log nginx.log;
events {}
http {
    client_body_temp_path bodies;
    proxy_temp_path answers;
    fastcgi_temp_path unused;
    scgi_temp_path unused;
    uwsgi_temp_path unused;
    access_log access.log;
    include jangbu.conf;
}
"""


@contextmanager
def nginx(folder, replacements, is_ready):
    example = (ROOT / "examples" / "nginx.conf").read_text(encoding="utf-8")
    for written, actual in replacements.items():
        assert written in example
        example = example.replace(written, actual)
    (folder / "jangbu.conf").write_text(example, encoding="utf-8")
    (folder / "nginx.conf").write_text(MAIN_CONFIGURATION, encoding="utf-8")
    proxy = Service([system_tools.nginx_path(), "-p", str(folder), "-c", "nginx.conf", "-e", "nginx.log"], port=0)

    def has_started():
        assert proxy.process.poll() is None, (folder / "nginx.log").read_text()
        with suppress(requests.ConnectionError):
            return is_ready()

    try:
        wait_for(has_started)
        yield
    finally:
        proxy.kill()


def distinct_ports(count, other_than):
    ports = set()
    while len(ports) < count:
        ports |= {free_port()} - {other_than}
    return ports


def test_signing_in_and_uploading_the_largest_photo_over_https(tmp_path, keys):  # noqa: F811
    with Installation(tmp_path, JANGBU_PROXY_COUNT="1") as jangbu, session() as phone:
        http_port, https_port = distinct_ports(2, other_than=jangbu.port)
        public = jangbu.environment["JANGBU_PUBLIC_URL"] = f"https://127.0.0.1:{https_port}"
        replacements = {
            "listen 80;": f"listen 127.0.0.1:{http_port};",
            "listen 443 ": f"listen 127.0.0.1:{https_port} ",
            "/etc/letsencrypt/live/books.example.com/fullchain.pem": f'"{keys / "ca.pem"}"',
            "/etc/letsencrypt/live/books.example.com/privkey.pem": f'"{keys / "key.pem"}"',
            "http://127.0.0.1:8000": jangbu.url,
            "https://books.example.com": public,
            "books.example.com": "127.0.0.1",
        }
        phone.verify = str(keys / "ca.pem")
        phone.headers["Origin"] = public

        def post(url, data=(), **options):
            return phone.post(url, dict(data) | {"csrfmiddlewaretoken": phone.cookies["csrftoken"]}, **options)

        with nginx(tmp_path, replacements, is_ready=lambda: phone.get(f"{public}/healthz") is not None):
            jangbu.environment["PYTHONUNBUFFERED"] = "1"
            jangbu.start("web")
            assert phone.get(f"{public}/setup/").status_code == 403
            wait_for(lambda: "?key=" in jangbu.log())
            first_visit = phone.get(next(word for word in jangbu.log().split() if "?key=" in word))
            post(first_visit.url, {"name": "한결식당", "email": EMAIL, "password": PASSWORD})
            phone.cookies.clear()

            form = phone.get(f"http://127.0.0.1:{http_port}/accounts/login/")
            assert form.url == f"{public}/accounts/login/"
            assert "Strict-Transport-Security" in form.headers
            assert post(form.url, {"login": EMAIL, "password": PASSWORD}).url.startswith(f"{public}/shops/1/")
            assert {cookie.name: cookie.secure for cookie in phone.cookies}["jangbu_session"]
            assert f">{public}<" in post(f"{public}/shops/1/settings/phone/").text

            photo = picture(1).ljust(MAX_FILE_BYTES, b"\0")
            post(f"{public}/shops/1/uploads/", files={"file": ("large.jpg", photo)}).raise_for_status()
            original = phone.get(f"{public}/shops/1/receipts/1/original/").content
            assert hashlib.sha256(original).digest() == hashlib.sha256(photo).digest()
    assert not (tmp_path / "access.log").exists() or not (tmp_path / "access.log").read_text()
