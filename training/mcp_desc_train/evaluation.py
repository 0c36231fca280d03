"""What each writer makes of the validation tools. Every writer is given every tool, however good its description.

A model's answers are stored, since they are slow to make. Scores are not, so a table is always by today's scorer.
"""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

from mcp_desc import Registry, Selection, Tool

from . import Failure, chat, files, judging, packs, writing
from .dataset import Dataset
from .stages import Stage

Answers = dict[Tool, chat.Answer]
MODELS = {"base model": None, "SFT": "sft", "GRPO": "grpo"}
"""Each model's stage."""


def _stored(run: Path, writer: str) -> Path:
    return run / "evaluation" / f"{MODELS[writer] or 'base'}.jsonl"


def _maker(run: Path, writer: str) -> files.Row | None:
    """What decides a model's answers, so that those of an adapter that was trained anew are not taken for its own."""
    sft, name = Stage(run, "sft").require(), MODELS[writer]
    if name is None:
        return {"model": sft.settings()["model"]}
    stage = Stage(run, name)
    return {"model": sft.settings()["model"], "adapter": stage.digest()} if stage.is_done else None


def _load(run: Path, writer: str, maker: files.Row) -> list[files.Row]:
    rows = files.read(_stored(run, writer), "answers") if _stored(run, writer).exists() else []
    # The first release did not sample, and does not say so.
    return rows if all(maker.items() <= {"samples": 1, **row}.items() for row in rows) else []


def write_answers(run: Path, most_tokens: int, batch: int, samples: int = 1, bf16: bool = False, seed: int = 0) -> None:
    """Runs each finished model whose answers are not yet stored."""
    data = Dataset.load(run)
    tools = list(data.validation)
    settings = writing.Settings(most_tokens, batch, samples, bf16, seed)
    for writer, stage in MODELS.items():
        maker = _maker(run, writer)
        if maker is None or _load(run, writer, maker := {**maker, "max_tokens": most_tokens, "samples": samples}):
            continue
        adapter = Stage(run, stage).adapter if stage else None
        written = writing.write(maker["model"], adapter, data.corpus, tools, data.layout, settings)
        answers = {tool: writing.best(data.corpus, tool, written[tool]) for tool in tools}
        rows = ({"id": tool.id, "text": answers[tool].text, "fault": answers[tool].fault, **maker} for tool in tools)
        files.write(_stored(run, writer), "answers", rows)


def select(data: Dataset, candidates: Mapping[Tool, str], rewrite_under: float) -> dict[Tool, Selection]:
    """Real selection among these candidates and the rules, which a `rewrite_under` of 0 turns off."""
    with tempfile.TemporaryDirectory() as folder:
        policy, pack = Path(folder, "policy.json"), Path(folder, "candidates.pack")
        policy.write_text(json.dumps({"version": 1, "rewrite_under": rewrite_under}))
        packs.write(pack, candidates)
        with Registry.open(policy_file=policy, pack_file=pack) as registry:
            registry.register(data.corpus.around(data.validation))
            return {tool: registry.improve(tool) for tool in data.validation}


def answers(run: Path, data: Dataset) -> dict[str, Answers]:
    """By writer: the original, the rules, and each model that has been evaluated."""
    by_rules = select(data, {}, rewrite_under=1)
    written = {
        "original": {tool: chat.Answer(tool.description, None) for tool in data.validation},
        "rules": {tool: chat.Answer(got.get("rejected", got["description"]), None) for tool, got in by_rules.items()},
    }
    for writer in MODELS:
        if (maker := _maker(run, writer)) is None:
            continue
        if not (rows := _load(run, writer, maker)):
            raise Failure(f"{run} has no current answers for {writer!r}; run `mcp-desc-train evaluate`")
        written[writer] = {data.corpus.tools[row["id"]]: chat.Answer(row["text"], row["fault"]) for row in rows}
    return written


def key_file(run: Path) -> Path:
    return run / "evaluation" / "key.jsonl"


def write_sheet(run: Path, seed: int) -> Path:
    written = answers(run, Dataset.load(run))
    texts = {writer: {tool: answer.text for tool, answer in each.items()} for writer, each in written.items()}
    sheet = run / "sheet.md"
    judging.write_sheet(sheet, key_file(run), texts, seed)
    return sheet
