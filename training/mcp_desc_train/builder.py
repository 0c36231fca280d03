"""From tool files to a data set. Each tool that is left out is recorded with the reason."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import mcp_desc
from mcp_desc import Tool

from . import Failure, chat, files
from .dataset import Corpus, Dataset


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


class Builder:
    """Narrows `tools` step by step. Every choice is by a seeded hash, so it is the same on any machine."""

    def __init__(self, paths: Iterable[Path], seed: int) -> None:
        self.seed = seed
        self.dropped: list[files.Row] = []
        found: dict[str, Tool] = {}
        for path in paths:
            for tool in mcp_desc.read_tools(path):
                if found.setdefault(tool.id, tool) is not tool:
                    self.drop(tool.id, "duplicate", f"{path} repeats the id of a tool in an earlier file")
        self.corpus = Corpus(found.values())
        self.tools = sorted(found.values(), key=lambda tool: self._lot(tool.id))

    def _lot(self, name: str) -> bytes:
        return hashlib.sha256(f"{self.seed}:{name}".encode()).digest()

    def drop(self, name: str, reason: str, detail: str) -> None:
        self.dropped.append({"id": name, "reason": reason, "detail": detail})

    def _drop_if(self, reason: str, fault: Callable[[Tool], str | None]) -> None:
        faults = {tool: fault(tool) for tool in self.tools}
        self.tools = [tool for tool, detail in faults.items() if not detail]
        for tool, detail in faults.items():
            if detail:
                self.drop(tool.id, reason, detail)

    def keep_rewritten(self, rewrites: Mapping[Tool, str]) -> None:
        self._drop_if("no rewrite", lambda tool: None if tool in rewrites else "the file has none for this definition")

    def filter(self, most_bytes: int, limit: int | None) -> None:
        """Leaves out what no model should be shown, what is too long, and repeats."""
        with mcp_desc.Registry.open() as registry:
            withheld = set(registry.register(self.corpus.around(self.tools))["withheld"])
        self._drop_if("poisoned tool", lambda tool: "it is withheld from agents" if tool.id in withheld else None)

        def too_long(tool: Tool) -> str | None:
            size = len(tool.prompt["user"].encode())
            return f"its prompt has {size} bytes, over {most_bytes}" if size > most_bytes else None

        self._drop_if("too long", too_long)

        # Forks of a server share their tools, which would put one tool on both sides of the split.
        seen: dict[tuple[str, str], Tool] = {}

        def repeats(tool: Tool) -> str | None:
            first = seen.setdefault((_words(tool.name), _words(tool.description)), tool)
            return None if first is tool else f"it has the name and description of {first.id}"

        self._drop_if("duplicate", repeats)
        past = set(self.tools[limit:] if limit else [])
        self._drop_if("past the limit", lambda tool: f"{limit} tools were drawn" if tool in past else None)

    def check(self, targets: Mapping[Tool, str]) -> None:
        """Leaves out the targets that selection would refuse whatever they score."""
        self._drop_if("unusable target", lambda tool: chat.answer(targets[tool]).fault)
        reviews = {tool: self.corpus.review(tool, targets[tool]) for tool in self.tools}
        self._drop_if("poisoned target", lambda tool: reviews[tool]["poisoned"])
        self._drop_if("unfaithful target", lambda tool: reviews[tool]["unfaithful"])

    def split(self, targets: Mapping[Tool, str], share: float) -> Dataset:
        """Holds out whole servers until they have `share` of the pairs, passing over any that would leave none."""
        sizes = Counter(tool.server for tool in self.tools)
        if len(sizes) < 2:
            left = f"{len(self.tools)} pairs on {len(sizes)} servers are left"
            raise Failure(f"{left}, and a split by server needs two servers; dropped: {self.summary() or 'nothing'}")
        wanted = math.ceil(share * len(self.tools))
        held, count = set(), 0
        # One large server must not take most of the pairs out of training.
        for server in sorted(sizes, key=lambda server: (sizes[server] > 2 * wanted, self._lot(server)))[:-1]:
            if count < wanted:
                held.add(server)
                count += sizes[server]
        pairs = {tool: targets[tool].strip() for tool in self.tools}
        train = {tool: target for tool, target in pairs.items() if tool.server not in held}
        return Dataset(self.corpus, train, {tool: target for tool, target in pairs.items() if tool not in train})

    def summary(self) -> str:
        counts = Counter(row["reason"] for row in self.dropped)
        return ", ".join(f"{count} {reason}" for reason, count in counts.most_common())
