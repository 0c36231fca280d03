"""Bare MCP clients of either era, which keep the text that they got."""

import http.client
import itertools
import json
import queue
import threading
import time

KEY = "io.modelcontextprotocol/"
MODERN = "2026-07-28"
PATIENCE = 30


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return outcome


def said(result):
    return result["content"][0]["text"]


class Client:
    """`user` answers elicitations. Without one, the client does not declare that it can."""

    def __init__(self, era, user=None, version="2025-11-25"):
        self.is_modern, self.user, self.version = era == "modern", user, version
        self.ids, self.waiting, self.notes, self.asked, self.lines = itertools.count(1), {}, [], [], []
        self.capabilities = {"elicitation": {}} if user else {}

    def greet(self):
        if self.is_modern:
            self.greeting = self.result("server/discover")
            return self
        info = {"name": "test", "version": "1"}
        self.greeting = self.result(
            "initialize", protocolVersion=self.version, capabilities=self.capabilities, clientInfo=info
        )
        self.tell("notifications/initialized")
        return self

    def receive(self, line):
        self.lines.append(line)
        message = json.loads(line)
        if isinstance(message, list) or "method" not in message:
            self.waiting.setdefault(None if isinstance(message, list) else message["id"], queue.Queue()).put(message)
        elif "id" in message:
            threading.Thread(target=self.reply, args=(message,), daemon=True).start()
        else:
            self.notes.append(message)

    def reply(self, request):
        self.send(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": self.put_to_user(request)}))

    def put_to_user(self, request):
        self.asked.append(request["params"])
        return self.user(request["params"])

    def tell(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}))

    def message(self, number, method, params):
        if self.is_modern:
            own = {KEY + "protocolVersion": MODERN, KEY + "clientCapabilities": self.capabilities}
            params = {**params, "_meta": {**own, **params.get("_meta", {})}}
        return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params})

    def begin(self, method, **params):
        number = next(self.ids)
        self.send(self.message(number, method, params))
        return number

    def wait(self, number):
        return self.waiting.setdefault(number, queue.Queue()).get(timeout=PATIENCE)

    def request(self, method, **params):
        return self.wait(self.begin(method, **params))

    def result(self, method, **params):
        answer = self.request(method, **params)
        while answer["result"].get("resultType") == "input_required":
            responses = {key: self.put_to_user(asked) for key, asked in answer["result"]["inputRequests"].items()}
            answer = self.request(
                method, **params, inputResponses=responses, requestState=answer["result"]["requestState"]
            )
        return answer["result"]

    def call(self, tool, /, **arguments):
        return self.result("tools/call", name=tool, arguments=arguments)

    def tools(self):
        return {tool["name"]: tool for tool in self.result("tools/list")["tools"]}

    def heard(self, kind):
        return [note["params"] for note in self.notes if note["method"] == f"notifications/{kind}"]

    def listen(self, **wanted):
        if self.is_modern:
            self.begin("subscriptions/listen", notifications=wanted)
            eventually(lambda: self.heard("subscriptions/acknowledged"))
        for uri in [] if self.is_modern else wanted.get("resourceSubscriptions", []):
            self.result("resources/subscribe", uri=uri)


class StdioClient(Client):
    def __init__(self, process, *arguments, **options):
        super().__init__(*arguments, **options)
        self.process, self.lock = process, threading.Lock()
        threading.Thread(target=lambda: [self.receive(line) for line in process.stdout], daemon=True).start()

    def send(self, line):
        with self.lock:
            self.process.stdin.write(line + "\n")
            self.process.stdin.flush()

    def cancel(self, number):
        self.tell("notifications/cancelled", requestId=number)


class HttpClient(Client):
    def __init__(self, port, *arguments, headers=None, **options):
        super().__init__(*arguments, **options)
        self.port, self.sockets = port, {}
        self.headers = {"Content-Type": "application/json", **(headers or {})}

    def open(self, line, method="POST", **more):
        message = json.loads(line) if line.startswith("{") else {}
        headers = dict(self.headers)
        if self.is_modern and "method" in message:
            params = message["params"]
            mirrored = {
                "MCP-Protocol-Version": MODERN,
                "Mcp-Method": message["method"],
                "Mcp-Name": params.get("name", params.get("uri")),
            }
            headers |= {name: value for name, value in mirrored.items() if value}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, "/mcp", line.encode(), headers | more)
        self.sockets[message.get("id")] = connection.sock
        return connection

    def read(self, connection):
        try:
            response = connection.getresponse()
            self.headers |= {name: value for name, value in response.getheaders() if name == "mcp-session-id"}
            for line in response:
                if line.startswith((b"{", b"[", b"data: ")):
                    self.receive(line.decode().removeprefix("data: "))
        except (OSError, http.client.HTTPException):
            pass
        finally:
            connection.close()

    def send(self, line, method="POST"):
        threading.Thread(target=self.read, args=(self.open(line, method),), daemon=True).start()

    def status(self, line, method="POST", **headers):
        return (
            self.open(line, method, **{name.replace("_", "-"): value for name, value in headers.items()})
            .getresponse()
            .status
        )

    def greet(self):
        super().greet()
        if not self.is_modern:
            self.send("", "GET")
            self.result("ping")
        return self

    def cancel(self, number):
        if self.is_modern:
            self.sockets[number].shutdown(2)
        else:
            self.tell("notifications/cancelled", requestId=number)
