"""A scripted model that speaks the streaming APIs of Anthropic, OpenAI and Gemini."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

FINAL_ANSWER = "Done."
_TEXT_KEYS = ("text", "content", "parts", "functionResponse", "response", "output", "error")


class Call(NamedTuple):
    tool: str
    input: dict | str
    """Text for a free-form tool, such as Codex's apply_patch."""


def _anthropic(call, number):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock"}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": FINAL_ANSWER}
    if call:
        block = {"type": "tool_use", "id": f"call_{number}", "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def _openai(call, number):
    content = [{"type": "output_text", "text": FINAL_ANSWER}]
    item = {"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}
    if call:
        item = {"call_id": f"call_{number}", "name": call.tool}
        if isinstance(call.input, str):
            item |= {"type": "custom_tool_call", "input": call.input}
        elif call.tool == "tool_search":
            item |= {"type": "tool_search_call", "execution": "client", "arguments": call.input}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call.input)}
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}"}}


def _gemini(call, number):
    part = {"text": FINAL_ANSWER}
    if call:
        part = {"functionCall": {"id": f"call_{number}", "name": call.tool, "args": call.input}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _gemini}


def _texts(node):
    if isinstance(node, str):
        yield node
    elif isinstance(node, list | dict):
        for child in node if isinstance(node, list) else map(node.get, _TEXT_KEYS):
            yield from _texts(child)


def _news(request):
    """The text that follows the model's own last turn."""
    history = request.get("messages") or request.get("input") or request["contents"]
    own_turns = (
        number
        for number, item in enumerate(history, 1)
        if item.get("role") in ("assistant", "model") or item.get("type", "").endswith("_call")
    )
    return "\n".join(_texts(history[max(own_turns, default=0) :]))


@dataclass
class Model:
    """Makes its calls in order, and from then on gives its final answer."""

    calls: list[Call]
    heard: list[str] = field(default_factory=list)
    """What was new in each request. The first is the prompt."""
    last_request: str = ""
    """The whole of it, with its instructions and tools."""

    def answer(self, encode, request):
        if encode is not _openai and not request.get("tools"):
            return encode(None, "aside")  # Such as a request for the session's title.
        number = len(self.heard)
        self.last_request = json.dumps(request)
        self.heard.append(_news(request))
        return encode(self.calls[number] if number < len(self.calls) else None, number)


@contextmanager
def serving(model):
    """Gives the model's address, on the loopback interface."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            encode = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
            if encode is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in model.answer(encode, request):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            """What the CLI prints is enough."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
