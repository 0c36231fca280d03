"""Configs, and servers that die, hang, babble or linger."""

import json
import os
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import MOCK
from wire import PATIENCE, HttpClient, eventually, said


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_config_is_read_as_editors_write_it_and_a_fault_stays_in_its_entry(bench):
    bench.env |= {"TINT": "deep red", "KEY": "k1", "URL": bench.mock_url("--name", "web")}
    line = json.dumps(shlex.join(MOCK) + " --name ${env:NAME:-line} --quirk ${TINT}")
    text = f"""\ufeff// VS Code's form
    {{"servers": {{
        "line": {{"command": {line}, "env": {{"COLOUR": "${{TINT}}", "N": 3}},}},
        "web": {{"type": "http", "url": "${{URL}}", "headers": {{"X-Key": "Key ${{KEY}}"}}}},
        "unset": {{"command": "sh", "args": ["${{NOT_SET_ANYWHERE}}"]}},
        "empty": {{}}, "off": {{"command": "false", "disabled": true}},
        "own": {{"command": "mcp-desc", "args": ["serve", "--config", "mcp.json"]}},
    }}, "inputs": []}}"""
    client = bench.connect("--config", bench.write("mcp.json", text))
    assert {name.split("__")[0] for name in client.tools()} == {"line", "web"}
    (start,) = bench.log("start", "line")
    assert start["colour"] == start["argv"][-1] == "deep red"
    assert bench.log("initialize", "web")[0]["headers"]["x-key"] == "Key k1"
    faults = [line for line in bench.errors().splitlines() if "error" in line or "warn" in line]
    assert (
        len(faults) == 2
        and "line 5" in faults[0]
        and "NOT_SET_ANYWHERE is not set" in faults[0]
        and '"empty"' in faults[1]
    )


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"mcpServers": []}', '{"mcpServers": {}}', '{"mcpServers": {"a": 1}}']
)
def test_a_config_with_no_usable_server_is_an_error(bench, text):
    done = bench.run("serve", "--config", bench.write("mcp.json", text))
    assert done.returncode == 2 and "mcp.json" in done.stderr and not done.stdout


def test_a_dead_hung_or_noisy_server_affects_no_other(bench):
    servers = {quirk: ["--quirk", quirk] for quirk in ("hang", "loop", "noise", "flood", "strict")}
    client = bench.connect(*bench.config(good=[], dead={"command": "no-such-program"}, **servers), era="modern")
    assert (
        {"good", "noise", "strict"}
        <= {name.split("__")[0] for name in client.tools()}
        <= {"good", "noise", "strict", "flood"}
    )
    assert all(not client.call(f"{name}__get_echo").get("isError") for name in ("good", "noise", "strict"))
    eventually(
        lambda: all(
            cause in bench.errors()
            for cause in ("no-such-program", "a cursor came twice", "Server says hi", "again in 0.4 s")
        )
    )


def test_a_crash_fails_its_own_calls_and_the_server_comes_back(bench):
    client = bench.connect(*bench.config(a=[], b=[]))
    client.listen(resourceSubscriptions=["a://readme"])
    slow = client.begin("tools/call", name="b__get_slow", arguments={"seconds": 1})
    crash = client.call("a__get_crash")
    assert crash["isError"] and "exit status: 3" in said(crash)
    assert not client.call("a__get_echo").get("isError") and not client.wait(slow)["result"].get("isError")
    assert len(bench.log("start", "a")) == 2 and not client.heard("tools/list_changed")
    assert eventually(lambda: len(bench.log("resources/subscribe", "a")) == 2)


def test_an_http_server_that_forgets_its_session_is_met_anew(bench):
    url = bench.mock_url()
    server, client = bench.processes[-1], bench.connect("--url", url)
    server.kill()
    server.wait()
    bench.mock_url(port=int(url.split(":")[2].split("/")[0]))
    assert eventually(lambda: not client.call("get_echo").get("isError")) and len(bench.log("tools/call")) == 1
    bench.gateway.stdin.close()
    assert bench.gateway.wait(PATIENCE) == 0 and bench.log("DELETE")


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_no_process_outlives_the_gateway(bench, ending):
    # Under nohup, the gateway would inherit that SIGHUP is ignored.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    bench.connect(*bench.mock("--quirk", "linger"))
    signal.signal(signal.SIGHUP, before)
    pids = [start["pid"] for start in bench.log("start")]
    assert len(pids) == 2 and all(map(is_running, pids))
    bench.gateway.send_signal(ending) if ending else bench.gateway.stdin.close()
    bench.gateway.wait(PATIENCE)
    assert eventually(lambda: not any(map(is_running, pids)))


def test_the_only_server_failing_to_start_is_an_error_for_client_and_shell(bench):
    hello = '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}\n'
    done = bench.run("serve", "--", "sh", "-c", "echo no key found >&2; exit 7", typed=hello)
    assert done.returncode == 2 and "no key found" in json.loads(done.stdout)["error"]["message"]
    assert "exit status: 7" in done.stderr


def test_requests_piped_in_are_answered_before_the_gateway_ends(bench):
    lines = [{"id": 1, "method": "initialize"}, {"id": 2, "method": "tools/call", "params": {"name": "get_echo"}}]
    done = bench.run("serve", *bench.mock(), typed="\n".join(map(json.dumps, lines)))
    assert done.returncode == 0 and ["result" in json.loads(line) for line in done.stdout.splitlines()] == [True, True]


def test_the_reading_commands_take_a_config_or_a_url(bench):
    url = bench.mock_url("--era", "modern")
    rows = bench.run("policy", "--format", "jsonl", *bench.config(a=[], web={"url": url})).stdout.splitlines()
    assert [json.loads(row)["server"] for row in rows] == ["a"] * 10 + ["web"] * 10
    assert len(bench.run("lint", "--format", "jsonl", url).stdout.splitlines()) == 10
    failed = bench.run("lint", *bench.config(a=[], dead={"command": "false"}))
    assert failed.returncode == 2 and '"dead"' in failed.stderr and not failed.stdout


def test_two_gateways_may_share_a_config(bench):
    clients = [bench.connect(*bench.mock()) for _ in range(2)]
    assert all(client.call("get_echo") for client in clients) and bench.run("status").stdout.count("digest") == 2


def test_each_of_many_clients_gets_its_own_answers_while_the_server_is_killed(bench):
    port = bench.listen(*bench.mock())

    def work(number):
        client = HttpClient(port, ["legacy", "modern"][number % 2]).greet()
        results = []
        for turn in range(20):
            if (number, turn) == (0, 10):
                os.kill(bench.log("start")[-1]["pid"], signal.SIGKILL)
            results.append(client.call("get_echo", mark=f"{number}-{turn}"))
            assert results[-1].get("isError") or f'"{number}-{turn}"' in said(results[-1])
        return sum(bool(result.get("isError")) for result in results)

    with ThreadPoolExecutor(32) as pool:
        assert max(pool.map(work, range(32))) <= 1
    assert len(bench.log("start")) == 2
