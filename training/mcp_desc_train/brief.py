"""The `brief` prompt: a definition cut short, with its server's name and what its nearest siblings do.

A small model that sees only a sibling's name makes up what that sibling is for. One that is shown the sibling's first
sentence can copy it. The parameters are cut, since their small print costs time and draws the model into errors.
Trained models depend on every byte of this layout.
"""

import re
from collections.abc import Sequence

from mcp_desc import Tool

from .secrets import without_secrets

MOST_SIBLINGS = 3
MOST_PARAMETERS = 8
MOST_DESCRIPTION = 700
MOST_PARAMETER = 100
MOST_PURPOSE = 80
"""The last three count characters."""

SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)\.\s|[。\n]")


def _shortened(text: str, most: int) -> str:
    """Cuts between words, where the language has spaces."""
    if len(text) <= most:
        return text
    head = text[: most + 1]
    if " " in head[most // 2 :]:
        return head.rpartition(" ")[0] + "…"
    return text[:most] + "…"


def purpose(tool: Tool) -> str:
    """The first sentence of its description."""
    first = SENTENCE_END.split(without_secrets(tool).description.strip(), maxsplit=1)[0]
    return _shortened(" ".join(first.split()).removesuffix("."), MOST_PURPOSE)


def is_required(line: str) -> bool:
    """Whether a line of the compact prompt is that of a required parameter."""
    return line.startswith("- ") and "required" in line.partition("):")[0]


def _parameters(lines: Sequence[str]) -> list[str]:
    """The required ones come first when some must go."""
    by_need = sorted(lines, key=lambda line: not is_required(line))
    kept = set(by_need[:MOST_PARAMETERS])
    return [_shortened(line, MOST_PARAMETER) for line in lines if line in kept]


def is_cut(tool: Tool) -> bool:
    """Whether the model is shown only the start of the description, and so cannot keep all that it says."""
    return len(" ".join(["Description:", *tool.description.split()])) > MOST_DESCRIPTION


def text(tool: Tool, compact: str, siblings: Sequence[Tool]) -> str:
    """`compact` is the tool's compact prompt, and `siblings` are its nearest, in order."""
    lines = compact.split("\n")
    parameters = [line for line in lines if line.startswith("- ")]
    brief = [f"Server: {tool.server}"]
    brief += [_shortened(line, MOST_DESCRIPTION) for line in lines if line.startswith(("Tool:", "Description:"))]
    brief += _parameters(parameters)
    if siblings:
        brief.append("Siblings:")
    for sibling in siblings[:MOST_SIBLINGS]:
        brief.append(f"{sibling.name}: {purpose(sibling)}".strip())
    return "\n".join(brief)
