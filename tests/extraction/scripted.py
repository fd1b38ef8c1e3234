"""A model without a server."""

from extraction.llm.history import Answers, Reply
from extraction.llm.settings import ModelSettings
from extraction.llm.tools import ToolCall


class Scripted:
    """Each reply is a text, a list of (name, arguments), or a function of the results so far. The last one repeats."""

    settings = ModelSettings("anthropic", "scripted")

    def __init__(self, *replies, tokens=100):
        self.replies, self.tokens, self.requests = list(replies), tokens, []

    @property
    def results(self):
        answers = [item for item in self.requests[-1].history if isinstance(item, Answers)]
        return [result for item in answers for _call, result in item.results]

    def converse(self, request, *, seconds, on_text=lambda text: None):
        self.requests.append(request)
        says = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        says = says(self.results) if callable(says) else says
        if isinstance(says, str):
            on_text(says)
            return Reply(text=says, input_tokens=self.tokens)
        calls = [
            ToolCall(id=f"call_{len(self.requests)}_{at}", name=name, arguments=arguments)
            for at, (name, arguments) in enumerate(says)
        ]
        return Reply(calls=calls, input_tokens=self.tokens)
