"""How a model is asked and how its answer is read, both as `mcp-desc improve --prompt compact` does it."""

from dataclasses import dataclass

import mcp_desc
from mcp_desc import Tool

Messages = list[dict[str, str]]

NO_THINKING = {"enable_thinking": False}
"""For chat templates such as Qwen3's; others ignore it."""


def question(tool: Tool) -> Messages:
    return [
        {"role": "system", "content": tool.prompt["system"]},
        {"role": "user", "content": mcp_desc.mask(tool.prompt["user"])},
    ]


@dataclass(frozen=True)
class Answer:
    text: str
    fault: str | None
    """Why it would not be offered as a candidate at all."""


def answer(said: str, *, is_cut: bool = False) -> Answer:
    text = said.rpartition("</think>")[2].strip()
    if is_cut:
        return Answer(text, "it ran into the token limit")
    if "[MASKED:" in text:
        return Answer(text, "it holds masked text")
    if text.startswith(("{", "`")) or not text.strip('" '):
        return Answer(text, "it is no description")
    return Answer(text[1:-1] if text[0] == text[-1] == '"' else text, None)
