"""How a model is asked and how its answer is read, both as `mcp-desc improve --prompt compact` does it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import mcp_desc
from mcp_desc import Tool

from . import brief
from .secrets import without_secrets

Messages = list[dict[str, str]]
Layout = Literal["compact", "siblings", "brief"]
"""The prompts that a model can be trained on. `mcp-desc improve --prompt` knows the first two by the same names."""

NO_THINKING = {"enable_thinking": False}
"""For chat templates such as Qwen3's; others ignore it."""
THINKING_MARKS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "[THINK]": "[/THINK]",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}


def question(tool: Tool, layout: Layout = "compact", nearest: Sequence[Tool] = ()) -> Messages:
    """Only `brief` needs the `nearest` siblings."""
    asked = without_secrets(tool).prompt["user"]
    if layout == "siblings":
        asked += tool.sibling_line
    elif layout == "brief":
        asked = brief.text(tool, asked, nearest)
    return [
        {"role": "system", "content": tool.prompt["system"]},
        {"role": "user", "content": mcp_desc.mask(asked)},
    ]


@dataclass(frozen=True)
class Answer:
    text: str
    fault: str | None
    """Why it would not be offered as a candidate at all."""
    log_chances: tuple[float, ...] = ()
    """For each character, the logarithm of the chance that the model gave the tokens that end there, if known."""


def without_thinking(said: str) -> str:
    for start, end in THINKING_MARKS.items():
        if said.lstrip().startswith(start):
            return said.rpartition(end)[2].strip() if end in said else ""
    # Some chat templates put the opening mark in the prompt.
    return said.rpartition("</think>")[2].strip()


def answer(said: str, *, is_cut: bool = False) -> Answer:
    text = without_thinking(said)
    if is_cut:
        return Answer(text, "it ran into the token limit")
    if "[MASKED:" in text:
        return Answer(text, "it holds masked text")
    if text.startswith(("{", "`")) or not text.strip('" '):
        return Answer(text, "it is no description")
    return Answer(text[1:-1] if text[0] == text[-1] == '"' else text, None)
