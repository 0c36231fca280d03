// Talks to a gateway through the official TypeScript client, and prints what it saw.
// Usage: node sdk_client.mjs legacy|auto (URL | COMMAND...)
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, command, ...args] = process.argv.slice(2);
const path = resolve("files/note.txt");
const existedWhenAsked = [];
const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} }, versionNegotiation: { mode } });
client.setRequestHandler("elicitation/create", () => {
  existedWhenAsked.push(existsSync(path));
  return { action: "accept", content: { allow: "once" } };
});
await client.connect(
  command.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(command))
    : new StdioClientTransport({ command, args, env: process.env }),
);
const servers = async () => new Set((await client.listTools()).tools.map((tool) => tool.name.split("__")[0]));
while ((await servers()).size < 4) await sleep(500);

const call = async (name, given) => (await client.callTool({ name, arguments: given })).content[0].text;
const seen = {
  version: client.getNegotiatedProtocolVersion(),
  echo: await call("everything__echo", { message: "你好" }),
  knowsTime: (await call("time__get_current_time", { timezone: "UTC" })).includes("UTC"),
  knowsBranch: (await call("git__git_status", { repo_path: resolve("files") })).includes("trunk"),
};
await call("fs__write_file", { path, content: "hello" });
console.log(JSON.stringify({ ...seen, existedWhenAsked, written: readFileSync(path, "utf8") }));
await client.close();
