"""What GRPO optimises: the gain in `overall` over the original, less a cost for each byte.

An answer that selection would refuse has an `overall` of 0, so no score can pay for an invention. The scorer gives
nothing for padding, and the byte cost turns that tie into a loss. It would pay for any pointer to a sibling, so one
whose reason is not the sibling's own is cut before scoring.
"""

from dataclasses import dataclass

from mcp_desc import Tool

from . import caution, chat, judging
from .dataset import Corpus
from .endpoint import Endpoint


@dataclass(frozen=True)
class Reward:
    corpus: Corpus
    length_cost: float
    """Points for each 1,000 bytes."""
    judge: Endpoint | None = None
    judge_weight: float = 0.5

    def __call__(self, tool: Tool, answer: chat.Answer) -> float | None:
        """None if the judge gave no scores. The trainer then learns nothing from this answer, for it or against it."""
        quality = self._quality(tool, answer)
        if quality is None:
            return None
        original = self.corpus.review(tool, tool.description)["scores"]["overall"]
        return quality - original - self.length_cost * len(answer.text.encode()) / 1000

    def _quality(self, tool: Tool, answer: chat.Answer) -> float | None:
        review = self.corpus.review(tool, answer.text)
        if answer.fault or review["unfaithful"] or review["poisoned"]:
            return 0.0
        credited = caution.without_false_pointers(tool, answer.text, self.corpus.siblings(tool))
        ours = min(review["scores"]["overall"], self.corpus.review(tool, credited)["scores"]["overall"])
        if self.judge is None:
            return ours
        marks = judging.ask(self.judge, tool, answer.text)
        if marks is None:
            return None
        return (1 - self.judge_weight) * ours + self.judge_weight * marks["overall"]
