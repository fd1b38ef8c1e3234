"""A Dovecot of the test's own on loopback. Any user name signs in, and gets an empty mailbox."""

import getpass
import os
import shutil
import ssl
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from imapclient import IMAPClient

from tests.system_tools import dovecot_path
from tools.rig.servers import Service, free_port, wait_for

PASSWORD = "open-sesame"
# OpenSSL checks these by the real clock, and not by the tests'.
_VALID_FROM = datetime(2020, 1, 1, tzinfo=UTC)
_VALID_UNTIL = datetime(2100, 1, 1, tzinfo=UTC)
COMMON = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = required
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_fsync = never
auth_failure_delay = 0
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = 0
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""
VERSION_2_3 = """
ssl_cert = <{folder}/ca.pem
ssl_key = <{folder}/key.pem
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/home/%u
}}
"""
VERSION_2_4 = """dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {folder}/ca.pem
ssl_server_key_file = {folder}/key.pem
mail_driver = maildir
mail_home = {folder}/home/%{{user}}
mail_path = ~/Maildir
mail_uid = {user}
mail_gid = {group}
passdb static {{
  password = {password}
}}
"""


class Dovecot(Service):
    def __init__(self, folder):
        import grp
        import pwd

        self.folder = folder
        self.ca = str(folder / "ca.pem")
        is_root = os.geteuid() == 0
        account = pwd.getpwnam("nobody" if is_root else getpass.getuser())
        group = grp.getgrgid(account.pw_gid).gr_name
        port = free_port()
        version = subprocess.run([dovecot_path(), "--version"], capture_output=True, text=True).stdout
        template = (VERSION_2_3 if version.startswith("2.3") else VERSION_2_4) + COMMON
        values = {"folder": folder, "user": account.pw_name, "group": group, "port": port, "password": PASSWORD}
        (folder / "dovecot.conf").write_text(template.format(**values))
        _write_certificate(folder)
        for path in [folder, *folder.iterdir()]:
            shutil.chown(path, account.pw_uid)
        options = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if is_root else {}
        super().__init__([dovecot_path(), "-F", "-c", str(folder / "dovecot.conf")], port, cwd=folder, **options)

    def client(self, user):
        context = ssl.create_default_context(cafile=self.ca)
        client = IMAPClient("127.0.0.1", self.port, ssl_context=context, timeout=60)
        client.login(user, PASSWORD)
        return client

    def answers(self):
        assert self.process.poll() is None, "Dovecot did not start"
        with suppress(OSError), self.client("probe"):
            return True
        return False


@contextmanager
def running():
    """Not in pytest's folder, which only its owner may enter and whose path is too long for a socket."""
    with tempfile.TemporaryDirectory(prefix="dovecot", ignore_cleanup_errors=True) as folder:
        server = Dovecot(Path(folder))
        try:
            wait_for(server.answers, 60)
            yield server
        finally:
            server.kill()


def _write_certificate(folder):
    """For 127.0.0.1, and its own CA."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Test mailbox")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, _VALID_FROM, _VALID_UNTIL)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    pem = serialization.Encoding.PEM
    (folder / "ca.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
