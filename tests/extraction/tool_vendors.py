"""A loopback server that streams tool calls in all four formats, and refuses a history that its vendor would."""

import hashlib
import json
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, replace
from itertools import pairwise

from extraction.llm.tool_search import FIND_TOOLS
from tests.extraction.vendors import PATHS, FakeVendors, Handler, Reply, nodes, schema_faults

STREAM_PATHS = PATHS | {"/v1/models/test-model:streamGenerateContent?alt=sse": "gemini"}
NATIVE_SEARCH = "tool_search"  # how a reply of the script is told to use OpenAI's own item


@dataclass
class Says:
    """``calls`` are (name, arguments). Each reply counts 100 tokens in, 60 of them cached, and 20 out."""

    text: str = ""
    calls: tuple = ()
    cut_off: bool = False
    breaks: bool = False
    pause: float = 0
    error: dict | None = None  # an event that takes the place of the last


def calls(*pairs):
    return Says(calls=pairs)


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def openai_events(says, ids, signature):
    items = [{"type": "reasoning", "id": f"rs_{ids[0]}", "summary": [], "encrypted_content": signature}]
    if says.text:
        yield from ({"type": "response.output_text.delta", "delta": half} for half in halves(says.text))
        content = [{"type": "output_text", "text": says.text, "annotations": []}]
        items.append({"type": "message", "role": "assistant", "phase": "final_answer", "content": content})
    for call_id, (name, arguments) in zip(ids, says.calls, strict=False):
        call = {"call_id": call_id, "name": name, "arguments": as_text(arguments)}
        if name == NATIVE_SEARCH:
            search = {"call_id": call_id, "arguments": arguments, "execution": "client", "created_by": "model"}
            items.append({"type": "tool_search_call", "status": "completed", **search})
        else:
            items.append({"type": "function_call", "id": f"fc_{call_id}", "namespace": name, **call})
    yield from ({"type": "response.output_item.done", "item": item} for item in items)
    status, usage = "incomplete" if says.cut_off else "completed", {"input_tokens": 100, "output_tokens": 20}
    details = {"reason": "max_output_tokens"} if says.cut_off else None
    yield {"type": f"response.{status}", "response": {"status": status, "incomplete_details": details, "usage": usage}}


def chat_events(says, ids, signature):
    deltas = [{"reasoning_content": half} for half in halves(signature)] + [{"content": x} for x in halves(says.text)]
    for half in (0, 1):  # the calls' pieces interleave
        for index, (name, arguments) in enumerate(says.calls):
            function = {"arguments": halves(as_text(arguments))[half]} | ({} if half else {"name": name})
            deltas.append(
                {"tool_calls": [{"index": index, "function": function} | ({} if half else {"id": ids[index]})]}
            )
    yield from ({"choices": [{"index": 0, "delta": delta}]} for delta in deltas)
    reason, usage = "tool_calls" if says.calls else "stop", {"prompt_tokens": 100, "completion_tokens": 20}
    yield {
        "choices": [{"index": 0, "delta": {}, "finish_reason": "length" if says.cut_off else reason}],
        "usage": usage,
    }


def anthropic_events(says, ids, signature):
    usage = {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 1}
    yield {"type": "message_start", "message": {"type": "message", "content": [], "usage": usage}}
    thought = [{"type": "thinking_delta", "thinking": "흠"}, {"type": "signature_delta", "signature": signature}]
    blocks = [
        ({"type": "thinking", "thinking": "", "signature": ""}, thought),
        ({"type": "text", "text": ""}, [{"type": "text_delta", "text": half} for half in halves(says.text)]),
    ]
    for call_id, (name, arguments) in zip(ids, says.calls, strict=False):
        pieces = [{"type": "input_json_delta", "partial_json": half} for half in halves(as_text(arguments))]
        blocks.append(({"type": "tool_use", "id": call_id, "name": name, "input": {}}, pieces))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    reason = "max_tokens" if says.cut_off else "tool_use" if says.calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}


def gemini_events(says, ids, signature):
    parts = [{"text": half} for half in halves(says.text) if says.text]
    functions = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in says.calls]
    for part, call_id in zip(functions[1:], ids[1:], strict=False):  # an id is optional
        part["functionCall"]["id"] = call_id
    (functions or parts or [{}])[0]["thoughtSignature"] = urlsafe_b64encode(signature.encode()).decode()
    yield from ({"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in parts + functions)
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 15, "thoughtsTokenCount": 5}
    yield {"candidates": [{"finishReason": "MAX_TOKENS" if says.cut_off else "STOP"}], "usageMetadata": usage}


EVENTS = {
    "openai": openai_events,
    "openai-compatible": chat_events,
    "anthropic": anthropic_events,
    "gemini": gemini_events,
}


def tokens_of(vendor, body):
    """The history as (kind, value): said, signature, text, call, result, and a boundary between messages."""
    for message in body.get("input") or body.get("messages") or body["contents"]:
        role = message.get("role")
        if vendor == "openai":
            yield {
                "reasoning": ("signature", message.get("encrypted_content")),
                "function_call": ("call", message.get("call_id")),
                "function_call_output": ("result", (message.get("call_id"), message.get("output"))),
                "tool_search_call": ("call", message.get("call_id")),
                "tool_search_output": ("result", (message.get("call_id"), json.dumps(message.get("tools")))),
            }.get(message.get("type"), ("said" if role == "user" else "text", message.get("content")))
        elif vendor == "openai-compatible":
            if role == "tool":
                yield "result", (message["tool_call_id"], message["content"])
            elif role == "user":
                yield "said", message["content"]
            elif role == "assistant":
                yield from [("signature", message["reasoning_content"])] if "reasoning_content" in message else []
                yield from (("call", call["id"]) for call in message.get("tool_calls", ()))
        elif vendor == "anthropic":
            for block in message["content"]:
                yield {
                    "thinking": ("signature", block.get("signature") if block.get("thinking") == "흠" else "altered"),
                    "tool_use": ("call", block.get("id")),
                    "tool_result": ("result", (block.get("tool_use_id"), as_text(block.get("content")))),
                }.get(block["type"], ("said" if role == "user" else "text", block.get("text")))
            yield "boundary", role
        else:
            for part in message["parts"]:
                if "thoughtSignature" in part:
                    yield "signature", urlsafe_b64decode(part["thoughtSignature"]).decode()
                if call := part.get("functionCall"):
                    yield "call", call.get("id", call["name"])
                elif result := part.get("functionResponse"):
                    (envelope,) = result["response"].values()
                    yield "result", (result.get("id", result["name"]), json.dumps(envelope))
                else:
                    yield "said" if role == "user" else "text", part["text"]
            yield "boundary", role


def tools_of(vendor, body):
    """Each tool's schema, by name."""
    tools = body.get("tools", [])
    if vendor == "gemini":
        tools = tools[0]["functionDeclarations"] if tools else []
    tools = [tool.get("function", tool) for tool in tools]
    keys = ("parameters", "input_schema", "parameters_json_schema", "parametersJsonSchema")
    return {tool.get("name", FIND_TOOLS): next(tool[key] for key in keys if key in tool) for tool in tools}


def loaded_natively(vendor, body):
    """The names that the history loads in the vendor's own way."""
    if vendor == "openai":
        return [tool["name"] for item in body["input"] for tool in item.get("tools", ())]
    return [block.get("tool_name") for content in listed_results(vendor, body) for block in content]


def listed_results(vendor, body):
    blocks = [block for message in body["messages"] for block in message["content"]] if vendor == "anthropic" else []
    return [block["content"] for block in blocks if isinstance(block.get("content"), list)]


def visible_tools(vendor, body):
    """The names of the tools that reach the model's context."""
    hidden = {tool["name"] for tool in body.get("tools", ()) if tool.get("defer_loading")}
    return set(tools_of(vendor, body)) - hidden | set(loaded_natively(vendor, body))


def defers(body):
    return any(tool.get("defer_loading") or tool.get("type") == "tool_search" for tool in body.get("tools", ()))


def is_strict(body):
    return '"strict": true' in json.dumps(body.get("tools")) or "VALIDATED" in json.dumps(body.get("toolConfig"))


def loading_faults(vendor, body):
    loaded = loaded_natively(vendor, body)
    if loaded and not defers(body):
        yield "nothing is deferred"
    if any(block["type"] != "tool_reference" for content in listed_results(vendor, body) for block in content):
        yield "Tool definitions cannot be mixed with other content"
    if vendor == "anthropic" and set(loaded) - set(tools_of(vendor, body)):
        yield "a reference is not among the tools"
    items = body["input"] if vendor == "openai" else []
    searches = {item["call_id"] for item in items if item.get("type") == "tool_search_call"}
    if searches != {item["call_id"] for item in items if item.get("type") == "tool_search_output"}:
        yield "a search and its output do not match"
    for item in items:
        if "created_by" in item:
            yield "Unknown parameter: created_by"
        if item.get("type") == "function_call" and item["name"] in loaded and "namespace" not in item:
            yield "Missing namespace for function_call"


def choice_of(vendor, body):
    return body["toolConfig"]["functionCallingConfig"] if vendor == "gemini" else body["tool_choice"]


def sign(vendor, body, tokens):
    """Tied to everything that came before, as the strictest vendor's signatures are."""
    tools = [body.get("system"), body.get("tools")] if vendor == "anthropic" else None
    before = [token for token in tokens if token[0] in ("said", "result", "signature")]
    return hashlib.sha256(json.dumps([tools, before]).encode()).hexdigest()


def history_faults(vendor, body, signed_calls):
    tokens, open_calls, answering = list(tokens_of(vendor, body)), [], False
    signatures = [value for kind, value in tokens if kind == "signature"]
    for at, (kind, value) in enumerate(tokens):
        if kind == "signature" and value not in (sign(vendor, body, tokens[:at]), "skip_thought_signature_validator"):
            yield "a signature is invalid"
        elif kind == "call":
            if answering or (value in signed_calls and signed_calls[value] not in signatures):
                yield "a call is out of place or has lost its signature"
            if vendor == "gemini" and not open_calls and tokens[at - 1][0] != "signature":
                yield "the first call has no signature"
            open_calls.append(value)
        elif kind == "result":
            if not open_calls or open_calls.pop(0) != value[0]:
                yield "a result is in the wrong order"
            answering = bool(open_calls)
        elif open_calls and (kind == "said" or answering):
            yield "a result is missing"
    if open_calls:
        yield "a result is missing"
    roles = [value for kind, value in tokens if kind == "boundary"]
    if vendor == "anthropic" and (("text", "") in tokens or any(one == other for one, other in pairwise(roles))):
        yield "a text is empty, or the roles do not alternate"


class StreamHandler(Handler):
    def do_POST(self):
        vendor, server = STREAM_PATHS[self.path], self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        schemas = tools_of(vendor, body).values()
        faults = [fault for schema in schemas for fault in schema_faults(vendor, schema)]
        faults += history_faults(vendor, body, server.signed_calls)
        if vendor == "anthropic" and sum("anyOf" in node for schema in schemas for node in nodes(schema)) > 16:
            faults.append("too many union types")
        forcing = ('"required"', '"any"', '"ANY"', '"type": "tool"', '{"type": "function"')
        choice = json.dumps(choice_of(vendor, body))
        if server.rejects_forcing and any(mark in choice[: None if vendor == "gemini" else 40] for mark in forcing):
            faults.append("tool_choice is not supported by this model")
        faults += loading_faults(vendor, body)
        if server.strict_refusal and is_strict(body):
            faults.append(server.strict_refusal)
        if server.rejects_deferral and defers(body):
            faults.append("Tool 'tool_search' is not supported with this model.")
        if faults:
            server.refusals += faults
            return self.send(vendor, Reply("; ".join(faults), status=400))
        tokens = list(tokens_of(vendor, body))
        server.results = [json.loads(value[1]) for kind, value in tokens if kind == "result"]
        says = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        says = says(server.results) if callable(says) else says
        if isinstance(says, Reply):
            return self.send(vendor, says)
        if vendor == "openai" and defers(body):
            says = replace(says, calls=[(NATIVE_SEARCH if name == FIND_TOOLS else name, x) for name, x in says.calls])
        signature = sign(vendor, body, tokens)
        ids = [f"call_{vendor}_{signature[:8]}_{number}" for number in range(len(says.calls) + 1)]
        server.signed_calls |= dict.fromkeys(ids, signature)
        events = list(EVENTS[vendor](says, ids, signature))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if says.error:
            events[-1] = says.error
        for event in events[:-1] if says.breaks else events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            time.sleep(says.pause)


class ToolVendors(FakeVendors):
    """A reply may be a function of the results so far."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = StreamHandler
        self.signed_calls, self.refusals, self.results, self.rejects_forcing = {}, [], [], False
        self.rejects_deferral = False

    def will_say(self, *replies):
        self.requests.clear()
        self.replies = [Says(each) if isinstance(each, str) else each for each in replies]

    def handle_error(self, request, client_address):
        """A client whose deadline has passed hangs up."""
