"""The API of a running Jangbu, against requests that schemathesis makes from its OpenAPI document."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.integration.server import BACKUP, Server

pytestmark = pytest.mark.slow

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"

# The backup's second receipt waits for confirmation; a random id would only ever get 404.
CONFIG = """
[[operations]]
include-name = "POST /api/v1/receipts/{id}/confirm"
parameters = { "path.id" = 2 }

[[operations]]
include-path-regex = "/entries/.id."
parameters = { "path.id" = 1 }

[[operations]]
include-name = "GET /api/v1/statements/{id}"
parameters = { "path.id" = 1 }
"""


def test_every_answer_is_as_documented(tmp_path, back_ends):
    server = Server(tmp_path, JANGBU_API_EXPORTS_PER_MINUTE="1000", **back_ends)
    assert server.command("restore", str(BACKUP)).returncode == 0
    (tmp_path / "schemathesis.toml").write_text(CONFIG, encoding="utf-8")
    with server:
        paths = server.http.get(f"{server.url}/api/v1/openapi.json").json()["paths"]
        operation_count = sum(len(operations) for operations in paths.values())
        program = shutil.which("schemathesis", path=Path(sys.executable).parent)
        options = ["--checks", CHECKS, "--max-examples", "20", "--seed", "1", "--phases", "coverage,fuzzing"]
        options += ["--header", f"Authorization: Bearer {server.token()}", "--generation-database", "none"]
        options += ["--suppress-health-check", "all"]
        command = [program, "run", f"{server.url}/api/v1/openapi.json", *options]
        environment = server.environment | {"PYTHONUTF8": "1", "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + server.log()
    assert f"Tested: {operation_count}" in done.stdout and "Missing test data" not in done.stdout, done.stdout
