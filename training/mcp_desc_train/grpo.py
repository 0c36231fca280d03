"""GRPO, which carries on the SFT adapter on the training tools. It needs no targets, only the reward."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import datasets
from trl import GRPOConfig, GRPOTrainer

from . import Failure, chat, models, trainers
from .dataset import Dataset
from .endpoint import Endpoint
from .reward import Reward
from .stages import Stage


@dataclass(frozen=True)
class Settings:
    steps: int
    prompts: int
    group: int
    max_tokens: int
    temperature: float
    learning_rate: float
    beta: float
    length_cost: float
    judge: str | None
    judge_weight: float
    seed: int


def train(run: Path, settings: Settings, machine: trainers.Machine, judge: Endpoint | None) -> Stage:
    data, start, stage = Dataset.load(run), Stage(run, "sft").require(), Stage(run, "grpo")
    stage.check(asdict(settings))
    if stage.is_done:
        return stage
    config = GRPOConfig(
        **trainers.arguments(stage, machine, settings.prompts * settings.group, settings.seed),
        max_steps=settings.steps,
        num_generations=settings.group,
        max_completion_length=settings.max_tokens,
        temperature=settings.temperature,
        learning_rate=settings.learning_rate,
        beta=settings.beta,
        chat_template_kwargs=chat.NO_THINKING,
    )
    model, tokenizer = models.load(start.settings()["model"], start.adapter, to_train=True, bf16=machine.bf16)
    # Where even the target would be cut off, a whole group is refused and teaches only to be short.
    tools = [tool for tool, target in data.train.items() if len(tokenizer.tokenize(target)) < settings.max_tokens]
    if len(tools) < settings.prompts:
        fit = f"only {len(tools)} targets fit in {settings.max_tokens} tokens"
        raise Failure(f"{fit}, and a step takes {settings.prompts} tools; raise --max-tokens or lower --prompts")
    reward, stops = (
        Reward(data.corpus, settings.length_cost, judge, settings.judge_weight),
        models.stop_tokens(model, tokenizer),
    )

    def gain(tool_id: list[str], completion_ids: list[list[int]], **_: Any) -> list[float | None]:
        said = tokenizer.batch_decode(completion_ids, skip_special_tokens=True)
        return [
            reward(data.corpus.tools[name], chat.answer(text, is_cut=stops.isdisjoint(ids)))
            for name, text, ids in zip(tool_id, said, completion_ids, strict=True)
        ]

    rows = [{"prompt": data.corpus.question(tool, data.layout), "tool_id": tool.id} for tool in tools]
    questions = datasets.Dataset.from_list(rows)
    trainer = GRPOTrainer(model, gain, config, train_dataset=questions, processing_class=tokenizer)
    trainers.train(trainer, stage, asdict(settings))
    return stage
