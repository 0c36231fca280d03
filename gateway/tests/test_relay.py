"""What passes through, for each era and transport on each side."""

import json

import pytest
from wire import KEY, HttpClient, StdioClient, eventually, said

BLUE = {"action": "accept", "content": {"colour": "blue"}}


@pytest.fixture(params=["legacy stdio", "modern stdio", "legacy http", "modern http"])
def server(request, bench):
    era, transport = request.param.split()
    return ["--url", bench.mock_url("--era", era)] if transport == "http" else bench.mock("--era", era)


def test_all_of_a_conversation_is_relayed(bench, server, era, front):
    client = bench.connect(*server, era=era, front=front, user=lambda _: BLUE)
    assert client.greeting["instructions"] == "Ask mock nicely."
    assert len(client.tools()) == 10, "every page is read, and an empty cursor is a cursor"

    echoed = said(client.call("get_echo", big=2**70 + 1, odd=2**53 + 1))
    assert "1180591620717411303425" in echoed and "9007199254740993" in echoed
    blocks = '[{"type":"image","data":"AA=="},{"type":"audio"},{"type":"resource_link"},{"type":"new","n":1.50e400}]'
    result = client.call("get_raw", raw=f'{{"content":{blocks},"x":1180591620717411303425}}')
    assert blocks in client.lines[-1] and result["x"] == 2**70 + 1
    assert result.get("resultType") == ("complete" if era == "modern" else None)

    client.result("tools/call", name="get_progress", _meta={"progressToken": "mine", KEY + "logLevel": "debug"})
    assert client.heard("progress") == [{"progressToken": "mine", "progress": 1}]
    assert client.heard("message") == [{"level": "info", "data": "working"}]
    assert json.loads(said(client.call("get_answer"))) == BLUE and client.asked[0]["message"] == "Which colour?"

    assert client.result("prompts/get", name="greet")["description"] == "mock greet"
    assert client.result("resources/read", uri="mock://readme")["contents"][0]["text"] == "mock"
    assert ("ttlMs" in client.result("resources/list")) == (era == "modern")
    assert client.request("acme/unknown")["error"]["code"] == -32601 and '"data":[1e400]' in client.lines[-1]

    client.listen(resourceSubscriptions=["mock://readme"])
    client.call("get_update", uri="mock://other")
    eventually(lambda: client.call("get_update", uri="mock://readme") and client.heard("resources/updated"))
    assert {update["uri"] for update in client.heard("resources/updated")} == {"mock://readme"}


def test_a_cancellation_overtakes_its_call_and_reaches_its_own_server(bench, era, front):
    client = bench.connect(*bench.config(a=[], b=[]), era=era, front=front)
    client.ids = iter(range(500, 600))
    client.begin("tools/call", name="a__get_slow")
    number = client.begin("tools/call", name="b__get_slow")
    (call,) = eventually(lambda: bench.log("tools/call", "b"))
    client.cancel(number)
    (cancel,) = eventually(lambda: bench.log("notifications/cancelled", "b"))
    assert cancel["params"]["requestId"] == call["id"] != number
    assert client.call("a__get_echo") and not bench.log("notifications/cancelled", "a")


@pytest.mark.parametrize("server_era", ["legacy", "modern"])
def test_a_change_of_tools_is_announced_only_if_the_list_has_changed(bench, era, front, server_era):
    tools = bench.write("tools.json", [])
    client = bench.connect(*bench.mock("--tools", tools, "--era", server_era), era=era, front=front)
    client.listen(toolsListChanged=True)
    eventually(lambda: client.call("get_changed") and len(bench.log("tools/list")) >= 6)
    assert "get_new" not in client.tools() and not client.heard("tools/list_changed")
    bench.write(tools, [{"name": "get_new"}])
    client.call("get_changed")
    (note,) = eventually(lambda: client.heard("tools/list_changed"))
    assert "get_new" in client.tools() and (KEY + "subscriptionId" in note.get("_meta", {})) == (era == "modern")


def test_only_the_description_of_a_tool_changes(bench):
    schema = {"type": "object", "properties": {"p": {"$ref": "#/definitions/a"}}, "definitions": {"a": {}, "b": {}}}
    tool = {
        "name": "list_orders",
        "inputSchema": schema,
        "execution": {"taskSupport": "forbidden"},
        "_meta": {"k": 2**70},
    }
    broken = [{"description": "It has no name."}, {"name": "get_echo"}]
    served = bench.connect(*bench.mock("--tools", bench.write("tools.json", [tool, *broken]))).tools()
    assert served["list_orders"].pop("description").startswith("List") and served["list_orders"] == tool
    assert len(served) == 11


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_each_legacy_version_is_spoken_on_both_sides(bench, version):
    client = bench.connect(*bench.mock("--version", "2024-11-05"), version=version)
    assert client.greeting["protocolVersion"] == bench.log("initialize")[0]["params"]["protocolVersion"] == version
    client.send(f"[{client.message(7, 'ping', {})},{client.message(8, 'tools/call', {'name': 'get_echo'})}]")
    assert sorted(answer["id"] for answer in client.wait(None)) == [7, 8]


def test_several_servers_are_one_with_prefixed_names(bench, era):
    client = bench.connect(*bench.config(a=[], b=["--era", "modern"]), era=era)
    assert client.greeting["instructions"] == "## Server a\n\nAsk a nicely.\n\n## Server b\n\nAsk b nicely."
    assert {"a__get_echo", "b__get_echo"} <= client.tools().keys()
    assert json.loads(said(client.call("b__get_echo")))["params"]["name"] == "get_echo" and not bench.log(
        "tools/call", "a"
    )
    assert client.result("prompts/get", name="b__greet")["description"] == "b greet"
    assert [prompt["name"] for prompt in client.result("prompts/list")["prompts"]] == ["a__greet", "b__greet"]
    assert client.result("completion/complete", ref={"name": "a__greet"})["completion"]["values"] == ["greet"]
    client.call("b__get_raw", raw='{"content":[{"type":"resource_link","uri":"made://1"}]}')
    for uri, server in [("b://readme", "b"), ("a://page/3", "a"), ("made://1", "b")]:
        assert client.result("resources/read", uri=uri)["contents"][0]["text"] == server
    assert client.request("resources/read", uri="c://x")["error"]["code"] == (-32602 if era == "modern" else -32002)


@pytest.mark.parametrize("limit", [64, 30])
def test_names_are_short_distinct_and_stable(bench, limit):
    names = ["get_" + "x" * 70 + end for end in "ab"] + ["get.it", "get_it", "查询", "b__get_it"]
    tools = ["--tools", bench.write("tools.json", [{"name": name} for name in names])]
    many = bench.connect("--max-name", str(limit), *bench.config(a=tools, a__b=tools, 天气=tools)).tools()
    assert len(many) == 48 and all(
        len(name) <= limit and name.replace("_", "").isalnum() and name.isascii() for name in many
    )
    client = bench.connect("--max-name", str(limit), *bench.config(a=tools))
    assert client.tools().keys() <= many.keys()
    assert json.loads(said(client.call(list(client.tools())[11])))["params"]["name"] == names[1]


def test_a_servers_question_never_reaches_another_client(bench):
    port = bench.listen(*bench.mock())
    first, second = (HttpClient(port, "legacy", user=lambda _: BLUE).greet() for _ in range(2))
    second.begin("tools/call", name="get_slow")
    eventually(lambda: bench.log("tools/call"))
    assert "cannot tell" in said(first.call("get_answer")) and not second.asked


def test_a_server_is_told_its_clients_capabilities_and_changes_of_roots(bench):
    client = bench.connect(*bench.mock(), user=lambda _: BLUE)
    assert bench.log("initialize")[0]["params"]["capabilities"] == {"elicitation": {}}
    client.tell("notifications/roots/list_changed")
    assert eventually(lambda: bench.log("notifications/roots/list_changed"))


@pytest.mark.parametrize("line", ["{", "[]", "7", '{"id":{},"method":"ping"}', '{"id":1,"id":2,"method":"ping"}'])
def test_a_broken_message_gets_an_error_and_harms_nothing(bench, line):
    client = bench.connect(*bench.mock())
    client.send(line)
    assert client.wait(None)["error"]["code"] in (-32700, -32600) and client.result("ping") == {}


def test_what_follows_a_cancelled_call_reaches_no_other_client(bench):
    port = bench.listen(*bench.mock())
    first, second = (HttpClient(port, "legacy", user=lambda _: BLUE).greet() for _ in range(2))
    number = first.begin("tools/call", name="get_slow", arguments={"seconds": 1, "ask": True})
    eventually(lambda: bench.log("tools/call"))
    first.cancel(number)
    assert second.call("get_slow", seconds=2) and not second.asked
    assert "cannot tell" in (bench.folder / "mock.log").read_text()


def test_a_server_may_want_roots_before_it_lists_its_tools(bench):
    client = StdioClient(
        bench.start([bench.binary, "serve", *bench.mock("--quirk", "roots")]), "legacy", lambda _: {"roots": []}
    )
    client.capabilities = {"roots": {}}
    client.put_to_user = lambda _: {"roots": []}
    assert len(client.greet().tools()) == 10


def test_an_answer_that_is_not_json_fails_its_call_and_a_stray_print_does_not(bench):
    client = bench.connect(*bench.mock())
    assert "broken answer" in said(client.call("get_raw", raw='{"content":[],"id":1,"n":NaN}'))
    assert "get_echo" in said(client.call("get_echo", print=True))


def test_a_legacy_client_gets_only_schemas_and_content_that_it_accepts(bench, era):
    tools = bench.write("tools.json", [{"name": "get_list", "inputSchema": {}, "outputSchema": {"type": "array"}}])
    client = bench.connect(*bench.config(a=["--era", "modern", "--tools", tools], b=["--quirk", "null"]), era=era)
    tool, result = (
        client.tools()["a__get_list"],
        client.call("a__get_list", raw='{"content":[],"structuredContent":[1]}'),
    )
    if era == "modern":
        assert tool["outputSchema"] == {"type": "array"} and result["structuredContent"] == [1]
    else:
        assert tool["inputSchema"]["type"] == "object" and "outputSchema" not in tool
        assert result == {"content": [{"type": "text", "text": "[1]"}]}
    assert "is down" not in bench.errors()


def test_a_link_cannot_take_over_another_servers_resource(bench):
    client = bench.connect(*bench.config(a=[], b=[]))
    client.call("b__get_raw", raw='{"content":[{"type":"resource_link","uri":"a://page/1"}]}')
    assert client.result("resources/read", uri="a://page/1")["contents"][0]["text"] == "a"
