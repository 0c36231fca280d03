"""From a model's answers to the texts of a pack, which is taken on its word.

A text starts from the model's body where `caution` keeps one, and else from the original. The offline rules then
edit it, since their pointers to siblings are better than a small model's. Only where they add none is the model's used.
"""

import json
from collections.abc import Mapping, Sequence

import mcp_desc
from mcp_desc import Tool

from . import caution, chat
from .dataset import Corpus


def _is_better(corpus: Corpus, tool: Tool, text: str, than: str) -> bool:
    """Whether a text passes every check, and scores higher."""
    review = corpus.review(tool, text)
    if review["unfaithful"] or review["poisoned"]:
        return False
    return review["scores"]["overall"] > corpus.review(tool, than)["scores"]["overall"]


def _body(corpus: Corpus, tool: Tool, answers: Sequence[chat.Answer]) -> str:
    """The best of the answers' bodies, each as long as it may be; or the original."""
    best = tool.description
    for answer in answers:
        bodies = caution.bodies(tool, answer, corpus.siblings(tool))
        best = next((body for body in bodies if _is_better(corpus, tool, body, than=best)), best)
    return best


def _through_rules(corpus: Corpus, texts: Mapping[Tool, str]) -> dict[Tool, str]:
    """What would be served if these were the tools' descriptions."""
    definitions = []
    for tool in corpus.around(texts):
        definitions.append({**json.loads(tool.definition), "description": texts.get(tool, tool.description)})
    with mcp_desc.Registry.open() as registry:
        registry.register(mcp_desc.parse_tools(definitions))
        return {tool: registry.improve(tool.id)["description"] for tool in texts}


def _joined(text: str, sentence: str) -> str:
    text = text.strip()
    # On the last line of a docstring or a list, it would read as part of that item.
    if "\n" in text:
        return f"{text}\n\n{sentence}"
    if sentence.endswith("。"):
        return f"{text.removesuffix('。')}。{sentence}"
    return f"{text} {sentence}" if text.endswith((".", "!", "?")) else f"{text}. {sentence}"


def _with_pointer(corpus: Corpus, tool: Tool, text: str, answers: Sequence[chat.Answer]) -> str:
    siblings = corpus.siblings(tool)
    if not text.strip() or caution.named(text, siblings):
        return text
    for answer in answers:
        pointer = caution.pointer(tool, answer, siblings)
        if pointer and _is_better(corpus, tool, _joined(text, pointer), than=text):
            return _joined(text, pointer)
    return text


def improvements(corpus: Corpus, answers: Mapping[Tool, Sequence[chat.Answer]]) -> dict[Tool, str]:
    """A text for each tool where the model adds something to what the rules do alone."""
    whole = {tool: [answer for answer in each if not answer.fault] for tool, each in answers.items()}
    bodies = {tool: _body(corpus, tool, each) for tool, each in whole.items()}
    texts = {}
    for tool, edited in _through_rules(corpus, bodies).items():
        text = _with_pointer(corpus, tool, edited, whole[tool])
        has_model_text = bodies[tool] != tool.description or text != edited
        if has_model_text and _is_better(corpus, tool, text, than=tool.description):
            texts[tool] = text
    return texts
