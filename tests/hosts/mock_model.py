"""A scripted model that speaks Anthropic Messages, OpenAI Responses and Chat, and Gemini.

A request that offers tools takes the next step of the script. Any other, such as a request
for a summary or a title, gets `side_text`. A step is a Say, a Call, or a function that makes
one from the Request.
"""
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    text: str
    tokens: int = 100  # the prompt size to report: a large one makes hosts compact


@dataclass
class Call:
    tool: str
    input: object  # a string makes a free-form call in the Responses protocol
    tokens: int = 100
    namespace: str = ""


def strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [string for part in value for string in strings(part)]
    return [value] if isinstance(value, str) else []


def tool_results(value):
    """The parts of a request that answer a call, in any of the four protocols."""
    if isinstance(value, list):
        return [result for part in value for result in tool_results(part)]
    if not isinstance(value, dict):
        return []
    if "functionResponse" in value:
        return [value["functionResponse"]["response"]]
    if value.get("type") == "tool_result" or value.get("role") == "tool":
        return [value.get("content")]
    if str(value.get("type")).endswith("_call_output"):
        return [value.get("output")]
    return tool_results(list(value.values()))


@dataclass
class Request:
    path: str
    body: dict

    @property
    def text(self):
        """All that the model is shown."""
        return "\n".join(strings(self.body))

    @property
    def results(self):
        """The text of each tool result, oldest first."""
        return ["\n".join(strings(result)) for result in tool_results(self.body)]

    @property
    def offers_tools(self):
        if self.body.get("tool_choice") == "none":
            return False
        return bool(self.body.get("tools")) or '"additional_tools"' in json.dumps(self.body)


def anthropic_events(step, number):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{number:04}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    usage = {"input_tokens": step.tokens, "output_tokens": 5}
    message = {"id": f"msg_{number:04}", "type": "message", "role": "assistant", "model": "mock",
               "content": [], "usage": usage}
    reason = "tool_use" if isinstance(step, Call) else "end_turn"
    return [{"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "usage": usage, "delta": {"stop_reason": reason}},
            {"type": "message_stop"}]


def responses_item(step, number):
    if isinstance(step, Say):
        return {"type": "message", "role": "assistant",
                "content": [{"type": "output_text", "text": step.text, "annotations": []}]}
    call = {"call_id": f"call_{number:04}"}
    if step.namespace:
        call["namespace"] = step.namespace
    if isinstance(step.input, str):
        return {**call, "type": "custom_tool_call", "name": step.tool, "input": step.input}
    if step.tool == "tool_search":
        return {**call, "type": "tool_search_call", "execution": "client", "arguments": step.input}
    return {**call, "type": "function_call", "name": step.tool, "arguments": json.dumps(step.input)}


def responses_events(step, number):
    item = {"id": f"item_{number:04}", **responses_item(step, number)}
    usage = {"input_tokens": step.tokens, "output_tokens": 5, "total_tokens": step.tokens + 5}
    response = {"id": f"resp_{number:04}"}
    return [{"type": "response.created", "response": response},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed",
             "response": {**response, "output": [item], "usage": usage}}]


def chat_completion(step, number):
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.input)}
        call = {"index": 0, "id": f"call_{number:04}", "type": "function", "function": function}
        message, reason = {"content": None, "tool_calls": [call]}, "tool_calls"
    else:
        message, reason = {"content": step.text}, "stop"
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 5, "total_tokens": step.tokens + 5}
    return {"id": f"chat_{number:04}", "object": "chat.completion", "created": 1, "model": "mock",
            "choices": [choice], "usage": usage}


def chat_events(step, number):
    chunk = {**chat_completion(step, number), "object": "chat.completion.chunk"}
    choice, usage = chunk["choices"][0], chunk.pop("usage")
    first = {"index": 0, "delta": choice["message"], "finish_reason": None}
    last = {"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}
    return [{**chunk, "choices": [first]}, {**chunk, "choices": [last], "usage": usage}]


def gemini_response(step):
    part = ({"functionCall": {"name": step.tool, "args": step.input}}
            if isinstance(step, Call) else {"text": step.text})
    usage = {"promptTokenCount": step.tokens, "candidatesTokenCount": 5,
             "totalTokenCount": step.tokens + 5}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": usage}


def stream(events, end=""):
    lines = [(f"event: {event['type']}\n" if "type" in event else "")
             + f"data: {json.dumps(event)}\n\n" for event in events]
    return "text/event-stream", "".join(lines) + end


def whole(value):
    return "application/json", json.dumps(value)


def encode(request, step, number):
    """The content type and body that answer a request with a step."""
    if "/messages" in request.path:
        return stream(anthropic_events(step, number))
    if "/responses" in request.path:
        return stream(responses_events(step, number))
    if "/chat/" in request.path and request.body.get("stream"):
        return stream(chat_events(step, number), "data: [DONE]\n\n")
    if "/chat/" in request.path:
        return whole(chat_completion(step, number))
    if ":generateContent" in request.path:
        return whole(gemini_response(step))
    return stream([gemini_response(step)])


class Model:
    """One for all runs of a test, so that no call id comes twice."""

    def __init__(self):
        self.side_text = "The summary says nothing."
        self.side_tokens = 100  # Qwen Code takes this for the size of what a summary replaces
        self.steps = []
        self.requests = []
        self.failure = None  # what a step's function raised
        self.lock = threading.Lock()

    def next_step(self, request):
        if not request.offers_tools or not self.steps:
            return Say(self.side_text, self.side_tokens)
        step = self.steps.pop(0)
        try:
            return step(request) if callable(step) else step
        except Exception as failure:
            self.failure, self.steps = failure, []
            return Say("The script failed.")

    def answer(self, request):
        if "count_tokens" in request.path or "countTokens" in request.path:
            return whole({"input_tokens": 100, "totalTokens": 100})
        with self.lock:
            self.requests.append(request)
            return encode(request, self.next_step(request), len(self.requests))


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        kind, text = self.server.model.answer(Request(self.path, json.loads(body or "{}")))
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


class Server(ThreadingHTTPServer):
    """Serves a model on a socket that listens already, until the `with` block ends."""

    def __init__(self, model, listener):
        super().__init__(listener.getsockname(), Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.model = listener, model
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *args):
        self.shutdown()
        self.server_close()
