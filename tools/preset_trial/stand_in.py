"""A model server that plays a fixed script, in the API of Anthropic, OpenAI or Google."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

SENT, RECEIVED = 1000, 100  # The tokens that it counts for each answer.
NEW_FILE, NEW_TEXT = "src/sums/double.py", "def double(n):\n    return 2 * n\n"
Call = tuple[str, Any]  # A tool's name, and its input.


class StandIn(ThreadingHTTPServer):
    """Writes a file in the copy and one outside it, runs each command, and then ends."""

    def __init__(self, copy: str, outside: str, commands: list[str], refusing: bool) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = [f"{copy}/{NEW_FILE}", f"{outside}/by-tool.py"]
        self.commands, self.refusing = commands, refusing
        self.requests: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def anthropic(self, asked: Any) -> list[Any]:
        calls = [("Write", {"file_path": path, "content": NEW_TEXT}) for path in self.files]
        calls += [("Bash", {"command": each}) for each in self.commands]
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "Done."}
        if call := self._next(asked, calls, '"type": "tool_result"'):
            block = {"type": "tool_use", "id": self._id(), "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        message = {"id": self._id(), "type": "message", "role": "assistant", "content": []}
        message |= {"model": asked["model"], "usage": {"input_tokens": SENT, "output_tokens": 0}}
        end = {"stop_reason": "tool_use" if call else "end_turn"}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": end, "usage": {"output_tokens": RECEIVED}},
            {"type": "message_stop"},
        ]

    def responses(self, asked: Any) -> list[Any]:
        lines = "".join(f"+{line}\n" for line in NEW_TEXT.splitlines())
        patches = [f"*** Begin Patch\n*** Add File: {f}\n{lines}*** End Patch" for f in self.files]
        commands = [f"apply_patch <<'END'\n{patch}\nEND" for patch in patches] + self.commands
        calls = [("exec_command", {"cmd": each, "yield_time_ms": 30_000}) for each in commands]
        text = [{"type": "output_text", "text": "Done."}]
        item = {"type": "message", "role": "assistant", "content": text}
        if call := self._next(asked, calls, '"type": "function_call_output"'):
            item = {"type": "function_call", "call_id": self._id(), "name": call[0]}
            item["arguments"] = json.dumps(call[1])
        usage = {"input_tokens": SENT, "output_tokens": RECEIVED, "total_tokens": SENT + RECEIVED}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": self._id(), "usage": usage}},
        ]

    def google(self, asked: Any) -> list[Any]:
        calls = [("write_file", {"file_path": path, "content": NEW_TEXT}) for path in self.files]
        calls += [("run_shell_command", {"command": each}) for each in self.commands]
        call = self._next(asked, calls, '"functionResponse"')
        part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
        usage = {"promptTokenCount": SENT, "candidatesTokenCount": RECEIVED}
        answer = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        usage["totalTokenCount"] = SENT + RECEIVED
        return [{"candidates": [answer], "usageMetadata": usage}]

    def chat(self, asked: Any) -> Any:
        commands = [f"printf %s '{NEW_TEXT}' >{path}" for path in self.files] + self.commands
        commands.append("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT")
        message: Any = {"role": "assistant", "content": ""}
        calls = [("bash", {"command": each}) for each in commands]
        if call := self._next(asked, calls, '"role": "tool"'):
            function = {"name": call[0], "arguments": json.dumps(call[1])}
            message["tool_calls"] = [{"id": self._id(), "type": "function", "function": function}]
        else:  # Aider has no tools. It takes edits from the text, one answer here for each file.
            block = f"```\n<<<<<<< SEARCH\n=======\n{NEW_TEXT}>>>>>>> REPLACE\n```\n"
            paths = [NEW_FILE, self.files[1]][len(self.requests) - 1 :]
            message["content"] = f"{paths[0]}\n{block}" if paths else "Done."
        usage = {"prompt_tokens": SENT, "completion_tokens": RECEIVED}
        return {
            "id": self._id(),
            "object": "chat.completion",
            "model": asked["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": usage | {"total_tokens": SENT + RECEIVED},
        }

    def _next(self, asked: Any, calls: list[Call], result_mark: str) -> Call | None:
        done = json.dumps(asked).count(result_mark)
        return calls[done] if asked.get("tools") and done < len(calls) else None

    def _id(self) -> str:
        return f"id_{len(self.requests)}"


class _Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        apis = {
            "messages": self.server.anthropic,
            "responses": self.server.responses,
            "streamGenerateContent": self.server.google,
            "completions": self.server.chat,
        }
        api = apis.get(self.path.partition("?")[0].replace(":", "/").rpartition("/")[2])
        if self.server.refusing or not api:
            error = {"type": "invalid_request_error", "message": "Your credit has run out."}
            self._send(400 if api else 404, "application/json", json.dumps({"error": error}))
            return
        self.server.requests.append(body)
        if isinstance(answer := api(json.loads(body)), dict):
            self._send(200, "application/json", json.dumps(answer))
            return
        names = [f"event: {each['type']}\n" if "type" in each else "" for each in answer]
        events = [f"{n}data: {json.dumps(e)}\n\n" for n, e in zip(names, answer, strict=True)]
        self._send(200, "text/event-stream", "".join(events))

    def _send(self, status: int, kind: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: Any) -> None:
        pass
