"""A loopback server that speaks all four wire formats and rejects what each vendor's rules reject."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from extraction.llm.settings import KEY_VARIABLES

KEY = "test-key-0123456789"
PATHS = {
    "/v1/responses": "openai",
    "/v1/chat/completions": "openai-compatible",
    "/v1/messages": "anthropic",
    "/v1/models/test-model:generateContent": "gemini",
}
COMMON = {"type", "description", "enum", "anyOf", "properties", "required", "additionalProperties", "items"}
RANGES = {"minimum", "maximum", "minItems", "maxItems"}
KEYWORDS = {
    "openai": COMMON | RANGES | {"pattern", "format", "const", "title"},
    "openai-compatible": COMMON | RANGES | {"pattern", "format", "const", "title"},
    "anthropic": COMMON | {"format", "const", "title", "default"},
    "gemini": COMMON | RANGES | {"title"},
}


@dataclass
class Reply:
    """``ending`` is complete, refusal, cut_off, filtered or unknown. ``wire`` replaces the body."""

    text: str | dict = ""
    ending: str = "complete"
    status: int = 200
    headers: dict = field(default_factory=dict)
    wire: bytes | None = None
    drop_halfway: bool = False
    drip_seconds: float = 0


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    for child in children:
        yield from nodes(child)


def schema_faults(vendor, schema):
    for node in nodes(schema):
        yield from (f"{keyword} is not supported" for keyword in set(node) - KEYWORDS[vendor])
        if node.get("type") == "object" and vendor != "gemini" and node.get("additionalProperties") is not False:
            yield "additionalProperties must be false"
        if vendor == "openai" and set(node.get("required", ())) != set(node.get("properties", ())):
            yield "every key must be required"
        if "\\d" in node.get("pattern", ""):
            yield "the pattern cannot be compiled"
    if vendor == "anthropic" and sum("anyOf" in node for node in nodes(schema)) > 16:
        yield "too many union types"


def sent_schema(vendor, body):
    """The schema that the request asks the server to enforce, or None."""
    path = {
        "openai": ("text", "format", "schema"),
        "openai-compatible": ("response_format", "json_schema", "schema"),
        "anthropic": ("output_config", "format", "schema"),
        "gemini": ("generationConfig", "responseJsonSchema"),
    }[vendor]
    for key in path:
        body = (body or {}).get(key)
    return body


def wire_reply(vendor, text, ending):
    """Every reply counts 100 tokens in and 20 out, in its vendor's way."""
    at = ["complete", "refusal", "cut_off", "filtered", "unknown"].index(ending)
    if vendor == "openai":
        part = {"type": "refusal", "refusal": text} if ending == "refusal" else {"type": "output_text", "text": text}
        reason = [None, None, "max_output_tokens", "content_filter", "steered"][at]
        return {
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "output": [
                {"type": "reasoning", "summary": []},
                {"type": "message", "role": "assistant", "content": [part]},
            ],
            "usage": {"input_tokens": 100, "output_tokens": 20, "input_tokens_details": {"cached_tokens": 60}},
        }
    if vendor == "openai-compatible":
        message = {"role": "assistant", "refusal" if ending == "refusal" else "content": text}
        reason = ["stop", "stop", "length", "content_filter", "abort"][at]
        usage = {"prompt_tokens": 100, "completion_tokens": 20}
        return {"choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage}
    if vendor == "anthropic":
        return {
            "type": "message",
            "content": [{"type": "thinking", "thinking": "{}", "signature": "s"}, {"type": "text", "text": text}],
            "stop_reason": ["end_turn", "refusal", "max_tokens", "refusal", "schema_enforcement_failed"][at],
            "usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 20},
        }
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 15, "thoughtsTokenCount": 5}
    if ending == "refusal":
        return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
    content = {"role": "model", "parts": [{"text": "{}", "thought": True}, {"text": text}]}
    reason = ["STOP", None, "MAX_TOKENS", "SPII", "MALFORMED_RESPONSE"][at]
    return {"candidates": [{"content": content, "finishReason": reason}], "usageMetadata": usage}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        vendor = PATHS[self.path]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        key = self.headers["x-api-key"] or self.headers["x-goog-api-key"] or self.headers["Authorization"].split()[-1]
        faults = list(schema_faults(vendor, sent_schema(vendor, body) or {}))
        if self.server.strict_refusal and sent_schema(vendor, body):
            faults.append(self.server.strict_refusal)
        if key != KEY:
            reply = Reply(f"API key not valid: {key}", status=400 if vendor == "gemini" else 401)
        elif faults:
            reply = Reply("; ".join(faults), status=400)
        else:
            replies = self.server.replies
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send(vendor, reply)

    def send(self, vendor, reply):
        text = reply.text if isinstance(reply.text, str) else json.dumps(reply.text, ensure_ascii=False)
        error = {"error": {"code": reply.status, "message": text}}
        data = json.dumps(wire_reply(vendor, text, reply.ending) if reply.status == 200 else error).encode()
        data = data if reply.wire is None else reply.wire
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        dripped = int(reply.drip_seconds / 0.2)
        for at in range(dripped):
            self.wfile.write(data[at : at + 1])
            time.sleep(0.2)
        self.wfile.write(data[dripped : len(data) // 2 if reply.drop_halfway else None])

    def log_message(self, *args):
        pass


class FakeVendors(ThreadingHTTPServer):
    """Answers with ``replies`` in turn, and with the last one from then on."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.replies = [], [Reply()]
        self.strict_refusal = ""  # what it says, if it takes no strict schema of this size
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *args):
        self.shutdown()
        super().__exit__(*args)

    def will_say(self, *replies):
        self.requests.clear()
        self.replies = [each if isinstance(each, Reply) else Reply(each) for each in replies]

    def environment(self, vendor, **more):
        return {
            "JANGBU_READER": vendor,
            "JANGBU_MODEL": "test-model",
            "JANGBU_BASE_URL": f"http://127.0.0.1:{self.server_port}" + ("/v1" if "openai" in vendor else ""),
            KEY_VARIABLES[vendor][0]: KEY,
            **more,
        }

    def sent(self, number=-1):
        return json.dumps(self.requests[number], ensure_ascii=False)
