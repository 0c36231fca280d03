"""Runs the built `mcp-desc`, which MCP_DESC names, in a scratch folder."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from wire import PATIENCE, HttpClient, StdioClient, eventually

MOCK = [sys.executable, "-S", str(Path(__file__).with_name("mock_server.py"))]


class Bench:
    def __init__(self, folder):
        self.folder, self.processes, self.binary = folder, [], os.environ["MCP_DESC"]
        self.error_file = (folder / "errors").open("a")
        self.env = {**os.environ, "MCP_DESC_RUNTIME_DIR": str(folder / "run"), "XDG_STATE_HOME": str(folder / "state")}

    def start(self, command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self.error_file}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=self.env, text=True, **pipes | options))
        return self.processes[-1]

    def run(self, *arguments, typed=""):
        return subprocess.run(
            [self.binary, *arguments],
            cwd=self.folder,
            env=self.env,
            input=typed,
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )

    def write(self, name, value):
        # A server may be reading the file, and must never find it empty.
        draft = self.folder / f"{name}.new"
        draft.write_text(value if isinstance(value, str) else json.dumps(value))
        draft.replace(self.folder / name)
        return name

    def errors(self):
        return (self.folder / "errors").read_text()

    def log(self, method, server="mock"):
        path = self.folder / f"{server}.log"
        entries = map(json.loads, path.read_text().splitlines() if path.exists() else [])
        return [entry for entry in entries if entry.get("method") == method]

    def mock(self, *flags):
        return ["--", *MOCK, *flags]

    def mock_url(self, *flags, port=0):
        return f"http://127.0.0.1:{self.start([*MOCK, '--http', str(port), *flags]).stdout.readline().strip()}/mcp"

    def config(self, **servers):
        """Each server is the mock's flags, or a whole entry."""

        def entry(name, given):
            return (
                given if isinstance(given, dict) else {"command": MOCK[0], "args": [*MOCK[1:], "--name", name, *given]}
            )

        return [
            "--config",
            self.write("config.json", {"mcpServers": {name: entry(name, given) for name, given in servers.items()}}),
        ]

    def listen(self, *arguments):
        known = len(re.findall("listening at", self.errors()))
        self.gateway = self.start([self.binary, "serve", "--http", "0", *arguments])
        return int(eventually(lambda: re.findall(r"listening at http://127.0.0.1:(\d+)", self.errors())[known:])[0])

    def connect(self, *arguments, era="legacy", front="stdio", **options):
        if front == "http":
            return HttpClient(self.listen(*arguments), era, **options).greet()
        self.gateway = self.start([self.binary, "serve", *arguments])
        return StdioClient(self.gateway, era, **options).greet()


@pytest.fixture
def bench():
    # A socket's path is too short for pytest's own folders.
    with tempfile.TemporaryDirectory() as folder:
        made = Bench(Path(folder))
        yield made
        for process in reversed(made.processes):
            process.terminate()
            process.wait(PATIENCE)
        made.error_file.close()
        print(made.errors())


@pytest.fixture(params=["legacy", "modern"])
def era(request):
    return request.param


@pytest.fixture(params=["stdio", "http"])
def front(request):
    return request.param
