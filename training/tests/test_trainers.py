"""The real trainers on a tiny model with random weights. `scripts/check-training` runs them on a real one."""

import json
import shutil

import pytest
import torch
from mcp_desc_train import chat, files, judging, models, sft, trainers
from mcp_desc_train.dataset import Dataset
from mcp_desc_train.stages import Stage
from safetensors.torch import load_file
from trl import SFTTrainer


def weights(run, stage):
    return torch.cat([part.flatten() for part in load_file(run / stage / "adapter/adapter_model.safetensors").values()])


def test_the_loss_is_trls_and_covers_the_answer_only(run, tiny):
    data, settings = Dataset.load(run), sft.Settings(str(tiny), 1, 32, 16, 1e-3, 2, 0)
    trainer = sft.make_trainer(data, Stage(run, "sft"), settings, trainers.Machine(2, 10))
    batch = trainer.data_collator([trainer.train_dataset[0], trainer.train_dataset[1]])
    for labels, target in zip(batch["labels"], data.train.values(), strict=False):
        assert trainer.processing_class.decode(labels[labels != sft.IGNORED]).strip() == f"{target}<|im_end|>"
    batch = {name: value.to(trainer.model.device) for name, value in batch.items()}
    ours, theirs = (kind.compute_loss(trainer, trainer.model, dict(batch)) for kind in (sft.AnswerTrainer, SFTTrainer))
    assert ours.item() == pytest.approx(theirs.item(), abs=1e-5)


def test_sft_is_seeded_and_resumes_to_the_same_weights(cli, run, tiny, tmp_path):
    options = ["--model", tiny, "--epochs", 1, "--batch", 3, "--save-steps", 1]
    twin = shutil.copytree(run, tmp_path / "twin")
    cli("sft", run, *options)
    cli("sft", twin, *options)
    assert torch.equal(weights(run, "sft"), weights(twin, "sft"))

    # As if it had been killed while it wrote its last checkpoint.
    shutil.rmtree(twin / "sft/adapter")
    (twin / "sft/log.jsonl").unlink()
    (twin / "sft/checkpoint-3/trainer_state.json").write_text('{"global_')
    assert "begun with --rank 32" in cli("sft", twin, *options, "--rank", 8, status=2)
    assert "checkpoint-2" in cli("sft", twin, *options)
    assert torch.equal(weights(run, "sft"), weights(twin, "sft"))


def test_sft_carries_on_an_adapter_of_the_same_shape(cli, run, tiny, tmp_path):
    later = shutil.copytree(run, tmp_path / "later")
    cli("sft", run, "--model", tiny, "--epochs", 1, "--rank", 4, "--learning-rate", 0.05)
    options = ["--model", tiny, "--epochs", 1, "--learning-rate", 1e-5]
    assert "is no adapter" in cli("sft", later, *options, "--adapter", run, status=2)
    options += ["--adapter", run / "sft/adapter"]
    assert "--rank 4 --alpha 16; give those" in cli("sft", later, *options, status=2)
    cli("sft", later, *options, "--rank", 4)
    assert 0 < (weights(later, "sft") - weights(run, "sft")).abs().max() < 1e-3


def test_an_answer_carries_the_chances_that_the_model_gave_it(run, tiny):
    data = Dataset.load(run)
    model, tokenizer = models.load(str(tiny))
    questions = {tool: chat.question(tool) for tool in list(data.train)[:2]}
    for tool, answer in models.rewrite(model, tokenizer, questions, most_tokens=1, batch=2).items():
        asked = tokenizer.apply_chat_template(questions[tool], add_generation_prompt=True, return_tensors="pt")
        likeliest = model(**asked).logits[0, -1].log_softmax(-1).max().item()
        assert sum(answer.log_chances) == pytest.approx(likeliest, abs=1e-4)


def test_chances_follow_the_text_past_thinking_and_split_characters(tiny):
    _, tokenizer = models.load(str(tiny))
    thinking, text = tokenizer.encode("<think>Hm.</think>\n"), tokenizer.encode("Get 潮汐.")
    log_chances = [-5.0] * len(thinking) + [-1.0] * len(text) + [-7.0, -7.0]
    answer = models.read_answer(tokenizer, [*thinking, *text, 2, 2], log_chances, stops={2})
    assert (answer.text, answer.fault) == ("Get 潮汐.", None)
    assert answer.log_chances[:3] == (0, 0, -1)
    assert sum(answer.log_chances) == -len(text)


def test_stages_out_of_order_and_bad_settings_name_the_cause(cli, run, tiny, tmp_path):
    assert "has no data set" in cli("sft", tmp_path, status=2)
    for command in ("grpo", "evaluate", "report", "merge"):
        assert "run `mcp-desc-train sft` first" in cli(command, run, status=2)
    assert "cannot load the model" in cli("sft", run, "--model", tmp_path, status=2)
    assert "shared evenly" in cli("sft", run, "--model", tiny, "--device-batch", 3, status=2)
    assert "go together" in cli("grpo", run, "--judge", "big", status=2)


def test_grpo_evaluation_and_merging_carry_on_from_sft(cli, run, tiny, sample):
    cli("sft", run, "--model", tiny, "--epochs", 1, "--learning-rate", 0.05)
    assert "| GRPO |" not in cli("evaluate", run, "--max-tokens", 4)
    assert "raise --max-tokens" in cli("grpo", run, "--max-tokens", 2, status=2)
    cli("grpo", run, "--steps", 1, "--group", 2, "--max-tokens", 32)
    assert 0 < (weights(run, "grpo") - weights(run, "sft")).abs().max() < 1e-3
    assert "run `mcp-desc-train evaluate`" in cli("report", run, status=2)

    cli("evaluate", run, "--max-tokens", 4)
    marks = {True: 1, False: 2}
    scores = [
        {"item": row["item"], **dict.fromkeys(judging.DIMENSIONS, marks["original" in row["writers"]])}
        for row in files.read(run / "evaluation/key.jsonl", "key")
    ]
    (run / "scores").write_text("\n".join(map(json.dumps, scores)))
    tables = cli("report", run, "--scores", run / "scores")
    # The random model never stops, so nothing of its is served, whatever a judge thinks of it.
    assert "| 2.000 (+100.0%) | 0.333 (-50.0%) | +1.00 to +1.00 | 1.000 |" in tables.split("| GRPO |")[2]
    assert "| 100% | 0% |" in tables.split("| GRPO |")[1].splitlines()[0]
    assert "GRPO: mean reward" in (run / "curves.svg").read_text()

    said = cli("pack", run, sample / "tools.jsonl", "-o", run / "out.pack", "--max-tokens", 2, "--samples", 2, "--bf16")
    assert "has a text for 0 of 12 tools" in said

    cli("merge", run)
    assert "is not empty" in cli("merge", run, status=2)
    (merged, tokenizer), (base, _) = models.load(str(run / "model")), models.load(str(tiny))
    adapted, _ = models.load(str(tiny), run / "grpo/adapter", to_train=True)
    asked = tokenizer.apply_chat_template(chat.question(next(iter(Dataset.load(run).train))), return_tensors="pt")
    assert torch.allclose(merged(**asked).logits, adapted(**asked).logits, atol=1e-4)
    assert not torch.allclose(merged(**asked).logits, base(**asked).logits, atol=1e-2)
