"""An MCP server of either era, on stdio or HTTP, whose tools misbehave on request. It logs each message that it gets."""

import argparse
import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

KEY = "io.modelcontextprotocol/"
parser = argparse.ArgumentParser()
parser.add_argument("--era", default="legacy")
parser.add_argument("--version", default="2025-11-25")
parser.add_argument("--name", default="mock")
parser.add_argument("--http", type=int, help="the port, or 0 for any")
parser.add_argument("--tools", help="a file with more tools, read at each request for the list")
parser.add_argument("--quirk", default="")
args = parser.parse_args()

NAMES = "get_echo get_raw get_progress get_slow get_answer get_changed get_crash get_update write_note delete_note"
TOOLS = [{"name": name, "description": "", "inputSchema": {"type": "object"}} for name in NAMES.split()]
questions, ids, listeners = {}, itertools.count(1), []


class Refusal(Exception):
    pass


def log(entry):
    with open(f"{args.name}.log", "a") as file:
        file.write(entry.strip() + "\n")


def text(said):
    return {"content": [{"type": "text", "text": said}]}


def note(send, method, params):
    send(json.dumps({"jsonrpc": "2.0", "method": f"notifications/{method}", "params": params}))


def ask(send, request):
    answer = questions[number := f"q{next(ids)}"] = queue.Queue()
    send(json.dumps({"jsonrpc": "2.0", "id": number, **request}))
    return answer.get()


def list_tools(params):
    tools = TOOLS + (json.loads(Path(args.tools).read_text()) if args.tools else [])
    if args.quirk == "roots":
        ask(listeners[0], {"method": "roots/list"})
    if args.quirk == "null":
        return {"tools": None}
    start = 0 if "cursor" not in params else int(params["cursor"] or 4)
    more = (
        {"nextCursor": "" if start == 0 or args.quirk == "loop" else str(start + 4)} if start + 4 < len(tools) else {}
    )
    return {"tools": tools[start : start + 4], **more}


def call(line, params, send):
    name, given, meta = params["name"], params.get("arguments", {}), params.get("_meta", {})
    if name == "get_raw" or "raw" in given:
        return given["raw"]
    if name == "get_progress":
        note(send, "progress", {"progressToken": meta["progressToken"], "progress": 1})
        note(send, "message", {"level": "info", "data": given.get("say", "working")})
    if name == "get_slow":
        time.sleep(given.get("seconds", 60))
    if given.get("print"):
        print("no line end", end="", flush=True)
    if name == "get_crash":
        os._exit(3)
    if name in ("get_changed", "get_update"):
        for listener in listeners:
            note(listener, *(("resources/updated", given) if given else ("tools/list_changed", {})))
    if name == "get_answer" or given.get("ask"):
        form = {"message": "Which colour?", "requestedSchema": {"type": "object", "properties": {}}}
        request = {"method": "elicitation/create", "params": form}
        if args.era == "legacy":
            return text(json.dumps(ask(send, request)))
        if params.get("requestState") != "own":
            return {"resultType": "input_required", "inputRequests": {"colour": request}, "requestState": "own"}
        return text(json.dumps(params["inputResponses"]["colour"]))
    return text(line)


def answer(line, method, params, send):
    changing = {"listChanged": True}
    capabilities = {"tools": changing, "prompts": changing, "resources": {"subscribe": True}, "logging": {}}
    about = {"capabilities": capabilities, "instructions": f"Ask {args.name} nicely."}
    if (args.era == "modern") != (KEY + "protocolVersion" in params.get("_meta", {})):
        raise Refusal(-32601 if args.era == "legacy" else -32602)
    own = f"{args.name}://"
    results = {
        "initialize": lambda: {
            "protocolVersion": args.version,
            "serverInfo": {"name": "mock", "version": "1"},
            **about,
        },
        "server/discover": lambda: {"supportedVersions": ["2026-07-28"], **about},
        "tools/list": lambda: list_tools(params),
        "tools/call": lambda: call(line, params, send),
        "prompts/list": lambda: {"prompts": [{"name": "greet"}]},
        "prompts/get": lambda: {"description": f"{args.name} {params['name']}", "messages": []},
        "resources/list": lambda: {"resources": [{"uri": own + "readme", "name": "readme"}]},
        "resources/templates/list": lambda: {"resourceTemplates": [{"uriTemplate": own + "page/{n}", "name": "page"}]},
        "resources/read": lambda: {"contents": [{"uri": params["uri"], "text": args.name}]},
        "completion/complete": lambda: {"completion": {"values": [params["ref"]["name"]]}},
        **dict.fromkeys(["resources/subscribe", "resources/unsubscribe", "logging/setLevel"], dict),
    }
    if method == "subscriptions/listen":
        if "resourceSubscriptions" not in params["notifications"]:
            listeners.append(send)
        note(send, "subscriptions/acknowledged", params)
        time.sleep(600)
    if method not in results:
        raise Refusal(-32601)
    return results[method]()


def handle(line, send):
    message = json.loads(line)
    if "method" not in message:
        questions.pop(message["id"]).put(message.get("result", message.get("error")))
    elif "id" in message:
        try:
            result = answer(line, message["method"], message.get("params", {}), send)
            outcome = f'"result":{result if isinstance(result, str) else json.dumps(result)}'
        except Refusal as refusal:
            outcome = f'"error":{{"code":{refusal.args[0]},"message":"refused","data":[1e400]}}'
        send(f'{{"jsonrpc":"2.0","id":{json.dumps(message["id"])},{outcome}}}')


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def start(self, status):
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream")
        if args.era == "legacy":
            self.send_header("Mcp-Session-Id", str(os.getpid()))
        self.end_headers()

    def event(self, line):
        self.wfile.write(f"event: message\r\ndata: {line}\r\n\r\n".encode())

    def do_POST(self):
        line = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.headers.get("Mcp-Session-Id", str(os.getpid())) != str(os.getpid()):
            return self.start(404)
        log(line[:-1] + ',"headers":' + json.dumps({name.lower(): value for name, value in self.headers.items()}) + "}")
        self.start(200 if {"id", "method"} <= json.loads(line).keys() else 202)
        handle(line, self.event)

    def do_GET(self):
        listeners.append(self.event)
        self.start(200)
        log('{"method":"GET"}')
        time.sleep(600)

    def do_DELETE(self):
        log('{"method":"DELETE"}')
        self.start(200)


def serve_stdio():
    lock = threading.Lock()

    def send(line):
        with lock:
            print(("Server says hi\n" if args.quirk == "noise" else "") + line, flush=True)

    if args.era == "legacy":
        listeners.append(send)
    for line in sys.stdin:
        log(line)
        if args.quirk == "strict" and "server/discover" in line:
            sys.exit(1)
        if args.quirk != "hang":
            threading.Thread(target=handle, args=(line, send), daemon=True).start()
    if args.quirk == "linger":
        time.sleep(600)


log(json.dumps({"method": "start", "pid": os.getpid(), "colour": os.environ.get("COLOUR"), "argv": sys.argv[1:]}))
if args.quirk == "linger":
    log(json.dumps({"method": "start", "pid": subprocess.Popen(["sh", "-c", "trap '' TERM; exec sleep 600"]).pid}))
if args.quirk == "flood":
    subprocess.Popen(["sh", "-c", "yes noise & yes noise >&2"])
if args.http is None:
    serve_stdio()
else:
    server = ThreadingHTTPServer(("127.0.0.1", args.http), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
