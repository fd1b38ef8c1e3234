"""Files in a bucket of a throwaway S3-compatible server, whose access key and secret are both ``test``."""

import io
import os
import zipfile

import boto3
import pytest

from tests.integration.server import BACKUP, PASSWORD, Server
from tools.rig.installation import Installation
from tools.rig.purchases import receipt, total_of


@pytest.fixture
def bucket():
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test", "region_name": "us-east-1"}
    s3 = boto3.resource("s3", endpoint_url=os.environ["S3_TEST_ENDPOINT"], **keys)
    return s3.create_bucket(Bucket=f"jangbu-{os.urandom(4).hex()}")


@pytest.mark.needs("font")
def test_files_are_restored_read_shown_backed_up_and_deleted(tmp_path, bucket):
    settings = {"BUCKET": bucket.name, "ENDPOINT": os.environ["S3_TEST_ENDPOINT"], "PREFIX": "/books/"}
    settings |= {"ACCESS_KEY": "test", "SECRET_KEY": "test", "REGION": "us-east-1"}
    server = Server(tmp_path, **{f"JANGBU_S3_{name}": value for name, value in settings.items()})
    assert "Checked 4 files and the ledger. Problems: 0." in server.command("restore", str(BACKUP)).stdout
    with server:
        server.sign_in()
        server.shop_url, photo = f"{server.url}/shops/1", receipt(1)
        server.upload({"new": photo})
        assert server.results()["new"] == ("posted", total_of(1))
        assert server.http.get(f"{server.shop_url}/receipts/4/pages/0.jpg").headers["Content-Type"] == "image/jpeg"
        exported = zipfile.ZipFile(io.BytesIO(server.http.get(f"{server.shop_url}/settings/data/export/").content))
        assert exported.read("receipts/4.jpeg") == photo
        assert [each.key.startswith("books/") for each in bucket.objects.all()] == [True] * 5
        assert not (server.data / "files").exists()

        assert server.command("backup", "backup.zip").returncode == 0
        (tmp_path / "laptop").mkdir()
        assert "Checked 5 files" in Installation(tmp_path / "laptop").command("restore", "../backup.zip").stdout
        next(iter(bucket.objects.all())).put(Body=b"rot")
        assert "the file has changed" in server.command("verify").stdout

        server.post(f"{server.shop_url}/settings/data/delete/", {"name": "한결식당", "password": PASSWORD})
        assert list(bucket.objects.all()) == []
