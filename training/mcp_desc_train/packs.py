"""Files of rewrites. They are packs, which hold nothing of a tool but its id and hash, so they can be published."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from mcp_desc import Tool

from . import Failure, files


def write(path: Path, rewrites: Mapping[Tool, str]) -> None:
    tools = sorted(rewrites, key=lambda tool: tool.id)
    files.write(path, "pack", ({"id": tool.id, "hash": tool.hash, "description": rewrites[tool]} for tool in tools))


def read(path: Path, tools: Iterable[Tool]) -> tuple[dict[Tool, str], list[str]]:
    """The rewrites for these tools, and the entries that fit none, as when a tool has changed since.

    A line that was written by hand may leave out the hash, and is then taken to be for the tool as it is now.
    """
    by_id = {tool.id: tool for tool in tools}
    by_hash = {tool.hash: tool for tool in by_id.values()}
    rewrites: dict[Tool, str] = {}
    unmatched = []
    for place, row in files.numbered(path, "pack"):
        name, digest, description = row.get("id", ""), row.get("hash", ""), row.get("description")
        if not (isinstance(description, str) and isinstance(name, str) and isinstance(digest, str) and name + digest):
            raise Failure(f'{place}: a rewrite needs a "description" and an "id" or a "hash", all as strings')
        tool = by_id.get(name)
        if digest and (tool is None or tool.hash != digest):
            tool = by_hash.get(digest)
        if tool is None:
            unmatched.append(name or digest)
        elif rewrites.setdefault(tool, description) != description:
            raise Failure(f"{place}: {tool.id} already has another rewrite; keep one of them")
    return rewrites, unmatched
