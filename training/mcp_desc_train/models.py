"""Loading, running and merging models."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from mcp_desc import Tool
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

from . import Failure, chat

SAMPLING = {"do_sample": True, "temperature": 0.7, "top_p": 0.9}


def has_bf16() -> bool:
    return bool(torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False))


def load(name: str, adapter: Path | None = None, *, to_train: bool = False, bf16: bool = False) -> tuple[Any, Any]:
    """A model, by its name on the hub or its folder, and its tokenizer."""
    try:
        tokenizer: Any = AutoTokenizer.from_pretrained(name)
        dtype = torch.bfloat16 if bf16 or (to_train and has_bf16()) else torch.float32
        model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=dtype)
    except (OSError, ValueError) as error:
        raise Failure(f"cannot load the model {name}: {error}") from error
    if not tokenizer.chat_template:
        raise Failure(f"{name} has no chat template; choose an instruction-tuned model")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    if adapter:
        model = PeftModel.from_pretrained(model, adapter, is_trainable=to_train)
        model = model if to_train else model.merge_and_unload()
    return model, tokenizer


def stop_tokens(model: Any, tokenizer: Any) -> set[int]:
    listed = model.generation_config.eos_token_id
    return {tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])} - {None}


def rewrite(
    model: Any,
    tokenizer: Any,
    questions: Mapping[Tool, chat.Messages],
    most_tokens: int,
    batch: int,
    *,
    is_sampled: bool = False,
) -> dict[Tool, chat.Answer]:
    """Greedy answers, as a server gives them at temperature 0, or sampled ones. Prompts of like length share a batch."""
    model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()
    stops = stop_tokens(model, tokenizer)
    prompts = {
        tool: tokenizer.apply_chat_template(question, add_generation_prompt=True, **chat.NO_THINKING)
        for tool, question in questions.items()
    }
    ordered = sorted(prompts, key=lambda tool: len(prompts[tool]["input_ids"]))
    decoding = SAMPLING if is_sampled else {"do_sample": False}
    answers = {}
    for start in range(0, len(ordered), batch):
        part = ordered[start : start + batch]
        inputs = tokenizer.pad([prompts[tool] for tool in part], padding_side="left", return_tensors="pt")
        output = model.generate(
            **inputs.to(model.device),
            **decoding,
            max_new_tokens=most_tokens,
            pad_token_id=tokenizer.pad_token_id,
            output_logits=True,
            return_dict_in_generate=True,
        )
        written = output.sequences[:, inputs["input_ids"].shape[1] :]
        steps = [logits.log_softmax(-1).gather(1, written[:, [step]]) for step, logits in enumerate(output.logits)]
        for tool, ids, log_chances in zip(part, written.tolist(), torch.cat(steps, 1).tolist(), strict=True):
            answers[tool] = read_answer(tokenizer, ids, log_chances, stops)
    return answers


def read_answer(tokenizer: Any, ids: list[int], log_chances: list[float], stops: set[int]) -> chat.Answer:
    """The answer in these tokens, with the chance of each moved to the character at which it ends."""
    count = next((at for at, token in enumerate(ids) if token in stops), len(ids))
    said = tokenizer.decode(ids[:count], skip_special_tokens=True)
    answer = chat.answer(said, is_cut=count == len(ids))
    start = said.rfind(answer.text)
    by_character = [0.0] * len(answer.text)
    for at in range(count):
        last = len(tokenizer.decode(ids[: at + 1], skip_special_tokens=True)) - 1 - start
        if 0 <= last < len(by_character):
            by_character[last] += log_chances[at]
    return replace(answer, log_chances=tuple(by_character))


def merge(name: str, adapter: Path, folder: Path) -> None:
    """Writes a plain model, which a server loads without PEFT."""
    if folder.exists() and any(folder.iterdir()):
        raise Failure(f"{folder} is not empty; remove it, or name another folder with -o")
    for part in load(name, adapter):
        part.save_pretrained(folder)
