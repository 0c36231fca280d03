"""The pairs of a run, with the whole servers that they come from, since siblings affect scores and checks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import get_args

import mcp_desc
from mcp_desc import Review, Tool

from . import Failure, chat, files


class Corpus:
    """Tools by id and by server."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self.tools = {tool.id: tool for tool in tools}
        self.servers: dict[str, list[Tool]] = defaultdict(list)
        for tool in self.tools.values():
            self.servers[tool.server].append(tool)

    def review(self, tool: Tool, candidate: str) -> Review:
        return mcp_desc.review(tool, candidate, siblings=self.servers[tool.server])

    @cached_property
    def withheld(self) -> set[str]:
        """The ids of the poisoned tools, which would attack a model that read them."""
        with mcp_desc.Registry.open() as registry:
            return set(registry.register(list(self.tools.values()))["withheld"])

    def siblings(self, tool: Tool) -> list[Tool]:
        """The other tools that agents see on its server."""
        return [other for other in self.servers[tool.server] if other.id != tool.id and other.id not in self.withheld]

    def nearest(self, tool: Tool) -> list[Tool]:
        """The siblings that an agent could take for this tool, or may need first."""
        names = tool.sibling_line.removeprefix("\nSiblings: ").split(", ")
        ids = [f"{tool.server}/{name}" for name in names]
        return [self.tools[each] for each in ids if each in self.tools and each not in self.withheld]

    def question(self, tool: Tool, layout: chat.Layout) -> chat.Messages:
        return chat.question(tool, layout, self.nearest(tool))

    def around(self, tools: Iterable[Tool]) -> list[Tool]:
        """These tools and their siblings."""
        return [tool for server in dict.fromkeys(tool.server for tool in tools) for tool in self.servers[server]]


class Dataset:
    """Each split maps a tool to its target."""

    def __init__(self, corpus: Corpus, train: Mapping[Tool, str], validation: Mapping[Tool, str]) -> None:
        self.corpus, self.train, self.validation = corpus, dict(train), dict(validation)
        self.layout: chat.Layout = "compact"

    def save(self, run: Path) -> None:
        splits = {"train": self.train, "validation": self.validation}
        pairs = {tool: {"split": name, "target": split[tool]} for name, split in splits.items() for tool in split}
        if self.layout != "compact":
            for pair in pairs.values():
                pair["prompt"] = self.layout
        rows = ({"id": tool.id, **pairs.get(tool, {}), "tool": tool.definition} for tool in self.corpus.around(pairs))
        content, path = files.to_text("dataset", rows), run / "dataset.jsonl"
        # With another split, a model would be evaluated on tools that it was trained on.
        is_used = any((run / made).exists() for made in ("sft", "evaluation"))
        if is_used and path.exists() and path.read_bytes() != content.encode():
            raise Failure(f"{run} was trained or evaluated on another data set; build this one in a new folder")
        files.replace(path, content)

    @classmethod
    def load(cls, run: Path) -> "Dataset":
        path = run / "dataset.jsonl"
        if not path.exists():
            raise Failure(f"{run} has no data set; make one with `mcp-desc-train data`")
        rows = files.read(path, "dataset")
        try:
            corpus = Corpus(mcp_desc.parse_tools("\n".join(row["tool"] for row in rows)))
            train, validation = (
                {corpus.tools[row["id"]]: row["target"] for row in rows if row.get("split") == split}
                for split in ("train", "validation")
            )
        except KeyError as error:
            raise Failure(f"{path} is damaged, since it lacks {error}; build it again") from error
        data = cls(corpus, train, validation)
        data.layout = next((row["prompt"] for row in rows if "prompt" in row), "compact")
        if data.layout not in get_args(chat.Layout):
            raise Failure(f"{path} is for the prompt {data.layout!r}, which this release does not know")
        return data
