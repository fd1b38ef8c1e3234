"""Password reset by mail: the real web server and its settings, against an SMTP server on loopback."""

import email
import email.policy
import re
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller

from tools.rig.installation import EMAIL, Installation, session
from tools.rig.servers import free_port

pytestmark = pytest.mark.slow

NEW_PASSWORD = "sae-bimil-2027"


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"


@contextmanager
def smtp_server(port):
    controller = Controller(Inbox(), hostname="127.0.0.1", port=port)
    controller.start()
    try:
        yield controller.handler
    finally:
        controller.stop()


def test_a_mailed_link_arrives_and_works_once(tmp_path):
    port = free_port()
    with Installation(tmp_path, JANGBU_EMAIL_URL=f"smtp://127.0.0.1:{port}") as site:
        site.environment["JANGBU_PUBLIC_URL"] = site.url
        site.command("add-shop", "달빛 분식", "--owner", EMAIL)
        site.start("web")
        page = site.http.get(f"{site.url}/accounts/password/reset/").url
        assert "메일을 보내지 못했어요" in site.post(page, {"email": EMAIL}).text  # nothing listens yet

        with smtp_server(port) as inbox:
            for_nobody = site.post(page, {"email": "nobody@example.com"})
            for_the_owner = site.post(page, {"email": EMAIL.upper()})
        assert for_nobody.url == for_the_owner.url
        [(recipients, mail)] = inbox
        assert recipients == [EMAIL]
        assert mail["Subject"] == "[장부] 비밀번호 설정"

        [link] = re.findall(r"http\S+", mail.get_content())
        home = site.post(site.http.get(link).url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
        assert "달빛 분식" in home.text

        site.http = session()
        assert "더 이상 쓸 수 없는 링크" in site.http.get(link).text
        sign_in = site.http.get(f"{site.url}/accounts/login/").url
        assert "달빛 분식" in site.post(sign_in, {"login": EMAIL, "password": NEW_PASSWORD}).text
