"""Who is let in over HTTP, and the headers of each era."""

import secrets
from pathlib import Path

from wire import KEY, HttpClient


def test_a_foreign_origin_or_host_is_refused(bench):
    client = bench.connect("--allow-origin", "https://app.example", *bench.mock(), era="modern", front="http")
    line = client.message(1, "tools/list", {})
    for origin in ("https://evil.example", "null", "http://localhost.evil.example", "https://app.example:8443"):
        assert client.status(line, Origin=origin) == 403
    assert client.status(line, Host="evil.example") == 403 and client.status(line, Content_Type="text/plain") == 415
    assert (
        client.status(line, Origin="http://localhost:3000") == client.status(line, Origin="https://app.example") == 200
    )
    assert client.status("", "OPTIONS", Origin="https://app.example") == 204


def test_off_loopback_a_token_is_needed_and_once_set_it_is_checked(bench):
    refused = bench.run("serve", "--http", "0.0.0.0:0", *bench.mock())
    assert refused.returncode == 2 and "MCP_DESC_TOKEN" in refused.stderr
    token = bench.env["MCP_DESC_TOKEN"] = secrets.token_hex(16)
    client = HttpClient(bench.listen(*bench.mock()), "modern")
    line = client.message(1, "tools/list", {})
    assert client.status(line) == client.status(line, Authorization=f"Bearer {token[:-1]}") == 401
    assert client.status(line, Authorization=f"Bearer {token}", Host="gateway.example") == 200
    assert token not in Path(f"/proc/{bench.log('start')[0]['pid']}/environ").read_text()


def test_a_session_is_needed_and_can_be_ended(bench):
    client = bench.connect(*bench.mock(), front="http")
    ping = client.message(1, "ping", {})
    assert HttpClient(client.port, "legacy").status(ping) == client.status(ping, MCP_Protocol_Version="1999") == 400
    assert [client.status(ping), client.status("", "DELETE"), client.status(ping)] == [200, 200, 404]


def test_modern_headers_must_match_the_body_and_are_written_anew_for_the_server(bench):
    schema = {"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}
    url = bench.mock_url(
        "--era", "modern", "--tools", bench.write("tools.json", [{"name": "get_map", "inputSchema": schema}])
    )
    client = bench.connect(*bench.config(web={"url": url}), era="modern", front="http")
    line = client.message(1, "tools/call", {"name": "web__get_map", "arguments": {"region": "华北"}})
    right = {"Mcp_Param_Region": "=?base64?5Y2O5YyX?="}
    for wrong in (
        {},
        {"Mcp_Param_Region": "west"},
        {**right, "Mcp_Name": "web__get_echo"},
        {**right, "Mcp_Method": "ping"},
    ):
        assert client.status(line, **wrong) == 400
    assert not bench.log("tools/call") and client.status(line, **right) == 200
    sent = bench.log("tools/call")[0]["headers"]
    assert (sent["mcp-name"], sent["mcp-param-region"]) == ("get_map", right["Mcp_Param_Region"])
    newer = client.message(1, "tools/list", {"_meta": {KEY + "protocolVersion": "2099-01-01"}})
    assert (
        client.status(newer, MCP_Protocol_Version="2099-01-01") == 400
        and client.status(client.message(1, "ping", {})) == 404
    )


def test_a_body_past_the_limit_is_refused_before_it_is_read(bench):
    client = bench.connect(*bench.mock(), era="modern", front="http")
    assert client.status("", Content_Length=str(65 << 20)) == 413
