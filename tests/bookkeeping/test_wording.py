import gettext
import io
import re
from datetime import UTC, datetime
from pathlib import Path
from string import Formatter

import allauth
import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po
from django.conf import settings
from django.core.management import call_command
from django.utils import translation
from django.utils.formats import date_format

from bookkeeping.receipts import checks, questions, wording
from bookkeeping.shops import allauth_wording
from extraction import findings
from extraction.imaging.limits import MESSAGES
from extraction.reading import Support

KOREAN = settings.PACKAGE / "locale" / "ko" / "LC_MESSAGES"
TEMPLATES = sorted((settings.ASSETS / "templates").rglob("*.html"))
MARKERS = DEFAULT_KEYWORDS | {"gettext_lazy": None}
MESSAGE_OF = {code: row[-1] for code, row in (findings.CATALOGUE | checks.CATALOGUE).items()}


def compiled():
    return gettext.GNUTranslations(io.BytesIO((KOREAN / "django.mo").read_bytes()))


@pytest.mark.parametrize("code", MESSAGE_OF)
def test_every_finding_is_worded_in_korean(code):
    names = [name for _, name, _, _ in Formatter().parse(MESSAGE_OF[code]) if name]
    values = {name: "2026-01-05" if name.endswith("date") else 8_700 for name in names}
    finding = findings.Finding(code=code, field=None, message="English", decision="confirm", values=values)
    with translation.override("ko"):
        assert re.search("[가-힣]", wording.facts(finding))
    assert questions.ask(None, [finding])[0].key.startswith(code)


def test_an_unknown_finding_keeps_its_own_message():
    assert wording.facts(findings.Finding(code="new", field=None, message="Odd.", decision="confirm")) == "Odd."


def test_every_refusal_and_kind_of_support_is_worded():
    assert MESSAGES.keys() <= wording.FAILURES.keys()
    assert set(Support) == wording.SUPPORT.keys()


def test_every_message_in_the_source_is_translated():
    sources = [path.read_text(encoding="utf-8") for path in settings.PACKAGE.rglob("*.py")]
    sources += [translation.templatize(path.read_text(encoding="utf-8")) for path in TEMPLATES]
    dedented = (re.sub(r"(?m)^[ \t]+", "", source).encode() for source in sources)
    used = {found[1] for source in dedented for found in extract("python", io.BytesIO(source), MARKERS)}
    assert len(used) > 300
    with translation.override("ko"):
        assert [message for message in used if translation.gettext(message) == message] == []


def test_allauth_still_has_the_messages_that_we_reword_and_ours_win():
    path = Path(allauth.__file__).parent / "locale" / "ko" / "LC_MESSAGES" / "django.mo"
    theirs, ours = gettext.GNUTranslations(io.BytesIO(path.read_bytes())), compiled()
    assert [each for each in allauth_wording.MESSAGES if theirs.gettext(each) == each] == []
    with translation.override("ko"):
        assert [each for each in allauth_wording.MESSAGES if translation.gettext(each) != ours.gettext(each)] == []


def test_the_compiled_translations_are_current():
    korean = compiled()
    catalogue = read_po(io.BytesIO((KOREAN / "django.po").read_bytes()))
    assert [each.id for each in catalogue if each.id and korean.gettext(each.id) != each.string] == []


def test_no_template_has_inline_script_or_style_or_an_outside_asset():
    forbidden = re.compile(
        r"<script(?![^>]*\bsrc=)|<style|\s(?:on[a-z]+|hx-on\S*|style)=|(?:src|href)=\"(?:https?:)?//"
    )
    assert [path.name for path in TEMPLATES if forbidden.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    output = io.StringIO()
    call_command("makemigrations", dry_run=True, stdout=output)
    assert "No changes detected" in output.getvalue()


def test_a_time_of_day_is_in_korean_order():
    with translation.override("ko"):
        assert date_format(datetime(2026, 11, 3, 14, 6, tzinfo=UTC), "DATETIME_FORMAT") == "2026년 11월 3일 오후 2:06"
