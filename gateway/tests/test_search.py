"""The modes, and the three fixed tools."""

import json

from wire import said

FIXED = ["search_tools", "describe_tool", "call_tool"]
SCHEMA = {"type": "object", "properties": {"city": {"type": "string", "description": "Where to look. " * 30}}}
TOOLS = [{"name": "get_sky", "description": "查询城市天气"}] + [
    {"name": f"get_flight_{kind}", "description": f"Gets a flight's {kind}.", "inputSchema": SCHEMA}
    for kind in ("gate", "delay", "price")
]


def connect(bench, *flags, **options):
    return bench.connect(*flags, *bench.config(a=["--tools", bench.write("tools.json", TOOLS)], b=[]), **options)


def test_auto_lists_everything_only_while_that_fits_the_budget(bench):
    assert len(connect(bench).tools()) == len(connect(bench, "--mode", "full", "--budget", "100").tools()) == 24
    client = connect(bench, "--budget", "500")
    assert list(client.tools()) == FIXED and "search_tools" in client.greeting["instructions"]


def test_a_tool_is_found_described_and_called_through_the_gate(bench, era):
    client = connect(bench, "--mode", "search", era=era, user=lambda _: {"action": "decline"})
    before = client.tools()
    for query in ("天气", "will it rain? check the weather"):
        assert json.loads(said(client.call("search_tools", query=query)))["tools"][0]["name"] == "a__get_sky"
    found = json.loads(said(client.call("search_tools", query="echo", server="b", limit=1)))
    assert [tool["name"] for tool in found["tools"]] == ["b__get_echo"]
    assert json.loads(said(client.call("describe_tool", name="a__get_flight_gate")))["inputSchema"] == SCHEMA
    for arguments in ({"n": 2**70}, json.dumps({"n": 2**70})):
        echoed = json.loads(said(client.call("call_tool", name="b__get_echo", arguments=arguments)))
        assert echoed["params"]["arguments"] == {"n": 2**70}
    assert "declined" in said(client.call("call_tool", name="b__write_note")) and client.tools() == before


def test_a_search_keeps_to_the_budget_with_summaries(bench):
    found = json.loads(said(connect(bench, "--budget", "280").call("search_tools", query="flight price", limit=3)))
    assert [tool["name"] for tool in found["tools"]] == ["a__get_flight_price"]
    assert sorted(tool["name"] for tool in found["summaries"]) == ["a__get_flight_delay", "a__get_flight_gate"]


def test_mistakes_are_answered_with_what_to_do(bench):
    client = connect(bench, "--mode", "search")
    assert "needs a `query`" in said(client.call("search_tools")) and "needs the `name`" in said(
        client.call("call_tool")
    )
    assert "try other words" in said(client.call("search_tools", query="zzzq"))
    assert "a__get_sky" in said(client.call("call_tool", name="get_sky"))
    assert "must be an object" in said(client.call("call_tool", name="a__get_sky", arguments=[1]))
