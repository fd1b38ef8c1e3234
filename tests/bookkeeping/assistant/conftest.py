import pytest

from bookkeeping.assistant import answering, conversation
from bookkeeping.assistant.models import Turn
from bookkeeping.llm import services as llm
from tests.extraction.scripted import Scripted


@pytest.fixture
def agreed(transactional_db, monkeypatch, shop, owner):
    """Tools run on threads of their own, which see only what is committed."""
    for name, value in {"JANGBU_READER": "anthropic", "JANGBU_MODEL": "m", "ANTHROPIC_API_KEY": "key"}.items():
        monkeypatch.setenv(name, value)
    recipient = llm.recipient(llm.current_reader())
    llm.record_consent(shop, user=owner, shown_recipient=recipient, text=False, image=False, assistant=True)


class Chat:
    def __init__(self, shop, user):
        self.shop, self.user, self.model = shop, user, Scripted("네.")

    def ask(self, *replies, question="부탁해요"):
        self.model = Scripted(*replies)
        return self.work(conversation.ask(self.shop, question, user=self.user))

    def work(self, turn):
        answering.answer(turn.pk)
        return Turn.objects.get(pk=turn.pk)

    def result(self, tool, **arguments):
        return self.ask([(tool, arguments)], "네.").run.outcomes[0][1]

    def propose(self, tool, **arguments):
        return self.ask([(tool, arguments)], apply_newest_hold, "끝났어요.")

    def decide(self, turn, approve=True):
        conversation.decide(turn, token=conversation.waiting_hold(turn).token, approve=approve)
        return self.work(turn)


def apply_newest_hold(results):
    return [("ledger_apply_hold", {"hold_id": (results[-1].data or {}).get("hold_id", "")})]


@pytest.fixture
def chat(agreed, monkeypatch, shop, owner):
    chat = Chat(shop, owner)
    monkeypatch.setattr(answering, "Client", lambda settings: chat.model)
    return chat
