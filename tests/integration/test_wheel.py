import json
import subprocess
import sys
import zipfile

import pytest

from tests.integration.server import ROOT, Server

pytestmark = pytest.mark.slow


def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    server = Server(tmp_path, PYTHONPATH=str(site))

    line = json.loads(server.command("extract", "--json", site / "bookkeeping/static/samples/clean.jpg").stdout)
    assert line["receipt"]["total_krw"] == 38_600
    assert not server.data.exists()

    with server:
        server.sign_in_as_new_owner()
        assert "영수증을 올려 주세요" in server.http.get(server.shop_url).text
        assert server.http.get(f"{server.url}/static/js/upload.js").ok
        server.post(f"{server.shop_url}/samples/")
        assert server.results() == {
            "sample-clean.jpg": ("posted", 38_600),
            "sample-mismatched.jpg": ("confirm", None),
            "sample-blurred.jpg": ("retake", None),
        }
