"""Keeping only the parts of an answer that its model was sure of.

A small model is wrong mostly where it is unsure, and in ways that grounding cannot see: it calls a required parameter
optional, or gives a real sibling another one's job. It also drops facts from long descriptions. Our scorer notices
neither. So an answer is taken apart into its body and its pointer to a sibling, and each must earn its place.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from mcp_desc import Tool

from . import brief
from .chat import Answer

LEAST_BODY_CHANCE = 0.01
LEAST_POINTER_CHANCE = 0.15
LEAST_KEPT = 0.7
"""The share of the original's words that a body must keep, unless the schema has them."""

SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?=\s|$)|。")
AFTERTHOUGHT = re.compile(r", (?:optionally|with|returning) ")
WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}s?(?![a-z])|[^\W\x00-\x7f]")
"""An English word, also inside a name such as `pageId`, or one letter of another script."""
NOT_ENGLISH = re.compile(r"[^\W\x00-\x7f]")
MOST_NOT_ENGLISH = 3
"""A description with more such letters is in another language."""
STEM = 5
"""Words that share this many first letters count as one."""
FILLER = """an and are args as at be by can for from given if in is it its of on or returns specific str that the this to
tool use will with"""
POINTER_WORDS = "all find first get instead list need one single when you 用可查找获取"
"""What any pointer may say."""


def _stems(text: str) -> set[str]:
    return {word.casefold().removesuffix("s")[:STEM] for word in WORD.findall(text)}


def _chance(answer: Answer, start: int, end: int) -> float:
    return math.exp(sum(answer.log_chances[start:end]))


def named(text: str, siblings: Sequence[Tool]) -> list[Tool]:
    """The siblings whose names stand in a text as words of their own."""
    words = {word.rstrip(".") for word in re.findall(r"[\w./-]+", text, flags=re.ASCII)}
    return [sibling for sibling in siblings if sibling.name in words]


def _sentences(text: str) -> list[str]:
    """Each with the space before it, so that together they are the text."""
    ends = [found.end() for found in SENTENCE_END.finditer(text) if found.end() < len(text)]
    return [text[start:end] for start, end in pairwise([0, *ends, len(text)])]


def _is_pointer(tool: Tool, sentence: str, siblings: Sequence[Tool]) -> bool:
    """Whether it names a sibling that the original does not."""
    return not set(named(sentence, siblings)) <= set(named(tool.description, siblings))


def _body_end(tool: Tool, answer: Answer, siblings: Sequence[Tool]) -> int:
    """The body is the first sentence, and all that follows it before a pointer."""
    first, *rest = _sentences(answer.text)
    others = takewhile(lambda sentence: not _is_pointer(tool, sentence, siblings), rest)
    return len(first) + sum(map(len, others))


def _keeps_facts(tool: Tool, text: str) -> bool:
    facts = _stems(tool.description) - _stems(FILLER)
    schema = tool.prompt["user"].partition("\n- ")[2]
    kept = facts & _stems(f"{text} {schema}")
    return len(kept) >= LEAST_KEPT * len(facts)


def bodies(tool: Tool, answer: Answer, siblings: Sequence[Tool]) -> Iterator[str]:
    """The answer's body, then ever shorter starts of it: those that are likely and lose no facts."""
    body = answer.text[: _body_end(tool, answer, siblings)]
    starts = {len(body): body}
    for found in SENTENCE_END.finditer(body):
        starts[found.end()] = body[: found.end()]
    for found in AFTERTHOUGHT.finditer(body):
        starts[found.start()] = body[: found.start()] + "."
    for end in sorted(starts, reverse=True):
        if _chance(answer, 0, end) >= LEAST_BODY_CHANCE and _keeps_facts(tool, starts[end]):
            yield starts[end]


def _required_parameters(tool: Tool) -> str:
    return " ".join(line for line in tool.prompt["user"].split("\n") if brief.is_required(line))


def _gives_a_true_reason(tool: Tool, sentence: str, siblings: Sequence[Tool]) -> bool:
    """A pointer may tell only what its sibling says of itself, or which required parameter one gives the other."""
    grounds = [FILLER, POINTER_WORDS, _required_parameters(tool)]
    for sibling in named(sentence, siblings):
        grounds += [sibling.name, sibling.description, _required_parameters(sibling)]
    return _stems(sentence) <= _stems(" ".join(grounds))


def pointer(tool: Tool, answer: Answer, siblings: Sequence[Tool]) -> str | None:
    """The sentence after the answer's body, if it is likely and true."""
    start = _body_end(tool, answer, siblings)
    sentence = _sentences(answer.text[start:])[0]
    if not sentence or _chance(answer, start, start + len(sentence)) < LEAST_POINTER_CHANCE:
        return None
    # A small model falls back to English.
    if sentence.isascii() and len(NOT_ENGLISH.findall(tool.description)) > MOST_NOT_ENGLISH:
        return None
    return sentence.strip() if _gives_a_true_reason(tool, sentence, siblings) else None


def without_false_pointers(tool: Tool, text: str, siblings: Sequence[Tool]) -> str:
    kept, *rest = _sentences(text)
    for sentence in rest:
        if not _is_pointer(tool, sentence, siblings) or _gives_a_true_reason(tool, sentence, siblings):
            kept += sentence
    return kept
