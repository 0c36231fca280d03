"""Supervised fine-tuning of a LoRA adapter, with the loss on the answer only."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import datasets
from mcp_desc import Tool
from peft import LoraConfig
from transformers import Trainer
from trl import SFTConfig, SFTTrainer

from . import Failure, models, trainers
from .dataset import Dataset
from .stages import Stage

IGNORED = -100


@dataclass(frozen=True)
class Settings:
    model: str
    epochs: int
    rank: int
    alpha: int
    learning_rate: float
    batch: int
    seed: int
    adapter: str | None = None
    """The folder of an adapter to carry on, in place of a new one."""


class AnswerTrainer(SFTTrainer):  # type: ignore[misc]
    """On a CPU, TRL projects every position onto the vocabulary. This leaves out the prompt's, which have no loss."""

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        labels = inputs["labels"]
        first = int((labels != IGNORED).any(dim=0).nonzero()[0])
        # The position before the answer predicts its first token.
        kept = labels[:, max(first - 1, 0) :]
        inputs = {**inputs, "labels": kept, "logits_to_keep": kept.shape[1], "use_cache": False}
        return Trainer.compute_loss(self, model, inputs, return_outputs, num_items_in_batch)


def conversations(data: Dataset, pairs: Mapping[Tool, str]) -> datasets.Dataset:
    """Thinking is left to the template: Qwen3 so learns to skip it, and needs no flag when it is served."""
    return datasets.Dataset.from_list(
        [
            {
                "prompt": data.corpus.question(tool, data.layout),
                "completion": [{"role": "assistant", "content": target}],
            }
            for tool, target in pairs.items()
        ]
    )


def check_adapter(folder: Path, settings: Settings) -> None:
    """An adapter that is carried on keeps its shape, so other settings would be ignored."""
    if not (folder / "adapter_config.json").is_file():
        raise Failure(f"{folder} is no adapter, since it has no adapter_config.json")
    config = LoraConfig.from_pretrained(str(folder))
    made_with = (config.base_model_name_or_path, config.r, config.lora_alpha)
    if made_with != (settings.model, settings.rank, settings.alpha):
        raise Failure("{} was made with --model {} --rank {} --alpha {}; give those".format(folder, *made_with))


def make_trainer(data: Dataset, stage: Stage, settings: Settings, machine: trainers.Machine) -> AnswerTrainer:
    config = SFTConfig(
        **trainers.arguments(stage, machine, settings.batch, settings.seed),
        num_train_epochs=settings.epochs,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="cosine",
        warmup_steps=0.04,
        completion_only_loss=True,
        # The builder bounds the prompts, and a cut answer would teach the model not to stop.
        max_length=None,
        eval_strategy="epoch",
        per_device_eval_batch_size=machine.device_batch,
        prediction_loss_only=True,
    )
    lora = LoraConfig(r=settings.rank, lora_alpha=settings.alpha, target_modules="all-linear", task_type="CAUSAL_LM")
    start = Path(settings.adapter) if settings.adapter else None
    if start:
        check_adapter(start, settings)
    model, tokenizer = models.load(settings.model, start, to_train=True, bf16=machine.bf16)
    return AnswerTrainer(
        model,
        config,
        train_dataset=conversations(data, data.train),
        eval_dataset=conversations(data, data.validation),
        processing_class=tokenizer,
        peft_config=None if start else lora,
    )


def train(run: Path, settings: Settings, machine: trainers.Machine) -> Stage:
    data, stage = Dataset.load(run), Stage(run, "sft")
    stage.check(asdict(settings))
    if not stage.is_done:
        trainers.train(make_trainer(data, stage, settings, machine), stage, asdict(settings))
    return stage
