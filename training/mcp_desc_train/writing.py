"""Writing with a trained model: several answers for each tool, of which the best grounded one is kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mcp_desc import Tool

from . import chat
from .dataset import Corpus


@dataclass(frozen=True)
class Settings:
    max_tokens: int
    batch: int
    samples: int = 1
    bf16: bool = False
    seed: int = 0


def is_servable(corpus: Corpus, tool: Tool, answer: chat.Answer) -> bool:
    if answer.fault:
        return False
    review = corpus.review(tool, answer.text)
    return not review["unfaithful"] and not review["poisoned"]


def best(corpus: Corpus, tool: Tool, answers: Sequence[chat.Answer]) -> chat.Answer:
    """The servable answer with the highest score. The first wins a tie, and is given if none is servable."""
    servable = [answer for answer in answers if is_servable(corpus, tool, answer)]
    return max(servable, key=lambda answer: corpus.review(tool, answer.text)["scores"]["overall"], default=answers[0])


def write(
    name: str, adapter: Path | None, corpus: Corpus, tools: Sequence[Tool], layout: chat.Layout, settings: Settings
) -> dict[Tool, list[chat.Answer]]:
    """The first answer for each tool is the greedy one, and the others are sampled."""
    import torch

    from . import models

    model, tokenizer = models.load(name, adapter, bf16=settings.bf16)
    torch.manual_seed(settings.seed)
    questions = {tool: corpus.question(tool, layout) for tool in tools}
    rounds = [
        models.rewrite(model, tokenizer, questions, settings.max_tokens, settings.batch, is_sampled=number > 0)
        for number in range(settings.samples)
    ]
    return {tool: [answers[tool] for answers in rounds] for tool in tools}
