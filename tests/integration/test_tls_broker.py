"""The real settings against a Redis on loopback, whose certificate is for 127.0.0.1 and from a private CA."""

import json
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tools.rig.installation import Installation
from tools.rig.servers import Service, free_port, wait_for

pytestmark = pytest.mark.slow

PROBE = """
import json
from bookkeeping import celery
from django.core.cache import caches
from django.core.cache.backends.redis import RedisCache

def outcome(connect):
    try:
        connect()
    except Exception as error:
        return "refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error)
    return "connected"

found = {"broker": outcome(lambda: celery.app.connection_for_write().ensure_connection(max_retries=0))}
if isinstance(caches["default"], RedisCache):
    found["cache"] = outcome(lambda: RedisCache.set(caches["default"], "key", 1))
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """A folder with a certificate that is its own CA, and its key."""
    folder = tmp_path_factory.mktemp("private ca")
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Test broker")
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    pem = serialization.Encoding.PEM
    (folder / "ca.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return folder


@pytest.fixture(scope="module")
def redis_port(keys):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    port = free_port()
    tls = f"--port 0 --tls-port {port} --tls-cert-file ca.pem --tls-key-file key.pem --tls-auth-clients no"
    server = Service(["redis-server", "--bind", "127.0.0.1", "--save", "", *tls.split()], port, cwd=keys)
    try:
        wait_for(listens, 60)
        yield port
    finally:
        server.kill()


def probe(folder, url, ca=""):
    environment = Installation(folder, JANGBU_BROKER_URL=url, JANGBU_BROKER_CA=str(ca)).environment
    return subprocess.run([sys.executable, "-c", PROBE], cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.needs("redis")
@pytest.mark.parametrize(
    ("host", "query", "names_ca", "outcome"),
    [
        ("127.0.0.1", "", False, "refused"),
        ("localhost", "", True, "refused"),
        ("127.0.0.1", "", True, "connected"),
        ("127.0.0.1", "?ssl_cert_reqs=CERT_REQUIRED", True, "connected"),
        ("127.0.0.1", "?ssl_cert_reqs=none", False, "connected"),
    ],
)
def test_redis_is_checked(tmp_path, keys, redis_port, host, query, names_ca, outcome):
    done = probe(tmp_path, f"rediss://{host}:{redis_port}/0{query}", keys / "ca.pem" if names_ca else "")
    assert json.loads(done.stdout) == {"broker": outcome, "cache": outcome}


@pytest.mark.parametrize(("host", "is_refused"), [("localhost", True), ("127.0.0.1", False)])
def test_amqps_checks_the_host_name(tmp_path, keys, host, is_refused):
    """The server only shakes hands, so no client gets further than that."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys / "ca.pem", keys / "key.pem")
    greetings = []

    def shake_hands():
        with suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as client:
            greetings.append(client.recv(4))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=shake_hands, daemon=True).start()
        done = probe(tmp_path, f"amqps://{host}:{listener.getsockname()[1]}", keys / "ca.pem")
    assert (json.loads(done.stdout)["broker"] == "refused") is is_refused
    assert greetings == ([] if is_refused else [b"AMQP"])


@pytest.mark.parametrize(
    ("url", "ca", "message"),
    [
        ("rediss://127.0.0.1:{}/0?ssl_cert_reqs=yes", "", "ssl_cert_reqs must be"),
        ("rediss://127.0.0.1:{}/0", "absent.pem", "absent.pem, which is not a file"),
        ("redis://127.0.0.1:{}/0", "ca.pem", "JANGBU_BROKER_CA needs"),
    ],
)
def test_a_mistake_stops_the_start(tmp_path, url, ca, message):
    assert message in probe(tmp_path, url.format(free_port()), ca).stderr
