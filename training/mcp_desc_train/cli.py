"""The command line. Commands import the trainers only when they run, since loading torch takes seconds."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar, get_args

import mcp_desc

from . import Failure, brief, chat, composing, files, packs, teacher, writing
from .builder import Builder
from .dataset import Corpus, Dataset
from .endpoint import Endpoint
from .stages import Stage

DEFAULT_MODEL = "Qwen/Qwen3-0.6B"
Args = argparse.Namespace
T = TypeVar("T")


def _pick(kind: type[T], args: Args) -> T:
    """A dataclass from the arguments of the same names."""
    shape: Any = kind
    return kind(**{field.name: getattr(args, field.name) for field in fields(shape)})


def _endpoint(url: str | None, model: str | None, flag: str) -> Endpoint | None:
    if bool(url) != bool(model):
        raise Failure(f"--endpoint and {flag} go together")
    return Endpoint(url, model) if url and model else None


def _report_unanswered(endpoint: Endpoint) -> None:
    if endpoint.unanswered:
        causes = "; ".join(f"{cause} ({count})" for cause, count in endpoint.unanswered.most_common(4))
        total = endpoint.unanswered.total()
        print(f"mcp-desc-train: {endpoint.model} left {total} unanswered: {causes}", file=sys.stderr)


def _data(args: Args) -> None:
    asked = _endpoint(args.endpoint, args.teacher, "--teacher")
    builder = Builder(args.tools, args.seed)
    if args.rewrites:
        targets, unmatched = packs.read(args.rewrites, builder.tools)
        for name in unmatched:
            builder.drop(name, "rewrite for no tool", "no tool has this id and hash")
        builder.keep_rewritten(targets)
    builder.filter(args.max_bytes, args.limit)
    if asked:
        targets = teacher.ask(asked, builder.tools, args.run / "teacher.pack")
        _report_unanswered(asked)
    builder.check(targets)
    data = builder.split(targets, args.validation)
    data.layout = args.prompt
    data.save(args.run)
    files.write(args.run / "dropped.jsonl", "dropped", builder.dropped)
    for name, split in (("train", data.train), ("validation", data.validation)):
        print(f"{name}: {len(split)} pairs on {len({tool.server for tool in split})} servers")
    print(f"dropped: {builder.summary() or 'nothing'}; see {args.run / 'dropped.jsonl'}")


def _sft(args: Args) -> None:
    from . import sft, trainers

    # Later stages load the model by this name, perhaps from another working directory.
    args.model = str(Path(args.model).resolve()) if Path(args.model).is_dir() else args.model
    args.adapter = str(Path(args.adapter).resolve()) if args.adapter else None
    stage = sft.train(args.run, _pick(sft.Settings, args), _pick(trainers.Machine, args))
    print(f"the adapter is in {stage.adapter}")


def _grpo(args: Args) -> None:
    judge = _endpoint(args.endpoint, args.judge, "--judge")
    from . import grpo, trainers

    stage = grpo.train(args.run, _pick(grpo.Settings, args), _pick(trainers.Machine, args), judge)
    if judge:
        _report_unanswered(judge)
    print(f"the adapter is in {stage.adapter}")


def _evaluate(args: Args) -> None:
    from . import evaluation, report

    evaluation.write_answers(args.run, args.max_tokens, args.batch, args.samples, args.bf16, args.seed)
    print(report.by_scorer(args.run))
    print(f"\nA sheet for a blind judge is in {evaluation.write_sheet(args.run, args.seed)}")


def _report(args: Args) -> None:
    from . import curves, report

    tables = [report.by_scorer(args.run), *([report.by_judge(args.run, args.scores)] if args.scores else [])]
    print("\n\n".join(tables))
    print(f"\nThe curves are in {curves.draw(args.run)}")


def _chosen_stage(args: Args) -> Stage:
    return Stage(args.run, args.stage or ("grpo" if Stage(args.run, "grpo").is_done else "sft")).require()


def _pack(args: Args) -> None:
    model = Stage(args.run, "sft").require().settings()["model"]
    corpus = Corpus(tool for path in args.tools for tool in mcp_desc.read_tools(path))
    layout = Dataset.load(args.run).layout
    tools = [tool for tool in corpus.tools.values() if tool.id not in corpus.withheld]
    too_long = {tool for tool in tools if layout == "brief" and brief.is_cut(tool)}
    tools = [tool for tool in tools if tool not in too_long]
    answers = writing.write(model, _chosen_stage(args).adapter, corpus, tools, layout, _pick(writing.Settings, args))
    texts = composing.improvements(corpus, answers)
    packs.write(args.output, texts)
    print(f"{args.output} has a text for {len(texts)} of {len(corpus.tools)} tools")
    for left_out, why in ((corpus.withheld, "are poisoned"), (too_long, "have too long a description")):
        if left_out:
            print(f"mcp-desc-train: the model was not shown {len(left_out)} that {why}", file=sys.stderr)


def _merge(args: Args) -> None:
    sft = Stage(args.run, "sft").require()
    stage = _chosen_stage(args)
    from . import models

    folder = args.output or args.run / "model"
    models.merge(sft.settings()["model"], stage.adapter, folder)
    print(f"the {stage.name} model is in {folder}")


def _number(kind: Callable[[str], float], what: str, holds: Callable[[float], bool]) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if math.isfinite(value := kind(text)) and holds(value):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not {what}")

    return parse


COUNT = _number(int, "a whole number above 0", lambda value: value > 0)
GROUP = _number(int, "a whole number above 1", lambda value: value > 1)
SEED = _number(int, "a whole number from 0 to 4294967295", lambda value: 0 <= value < 2**32)
POSITIVE = _number(float, "a number above 0", lambda value: value > 0)
COST = _number(float, "a number of at least 0", lambda value: value >= 0)
SHARE = _number(float, "a number between 0 and 1", lambda value: 0 < value < 1)
Option = tuple[str, Callable[[str], object], object, str]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mcp-desc-train", description="Trains a model to rewrite tool descriptions.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: Callable[[Args], None], about: str, *options: Option) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        added.set_defaults(action=action)
        added.add_argument("run", type=Path, metavar="RUN", help="the folder that holds all of one run")
        for flag, kind, default, meaning in options:
            shown = meaning if default is None else f"{meaning} (default: {default})"
            added.add_argument(flag, type=kind, default=default, help=shown)
        return added

    seed: Option = ("--seed", SEED, 0, "seeds every random choice")
    machine: list[Option] = [
        ("--device-batch", COUNT, 1, "sequences at once on a device; raise it on a GPU"),
        ("--save-steps", COUNT, 10, "steps between checkpoints"),
    ]
    data = command(
        "data",
        _data,
        "Build the data set.",
        ("--teacher", str, None, "the model at --endpoint that writes the targets"),
        ("--validation", SHARE, 0.1, "the share of the pairs to hold out, by whole servers"),
        ("--max-bytes", COUNT, 2000, "leave out tools whose prompt is longer"),
        ("--limit", COUNT, None, "draw at most this many tools"),
        seed,
    )
    data.add_argument("tools", type=Path, nargs="+", metavar="TOOLS", help="tool files of any form")
    data.add_argument(
        "--prompt",
        choices=get_args(chat.Layout),
        default="compact",
        help="the definition alone (the default), with its nearest siblings' names, or cut short with what they do",
    )
    source = data.add_mutually_exclusive_group(required=True)
    source.add_argument("--rewrites", type=Path, help='a pack, or JSON Lines with "id" and "description"')
    source.add_argument("--endpoint", help="the base URL of an OpenAI-compatible API")
    sft = command(
        "sft",
        _sft,
        "Fine-tune a LoRA adapter on the pairs, or resume.",
        ("--model", str, DEFAULT_MODEL, "a chat model's name on the hub, or its folder"),
        ("--adapter", str, None, "the folder of an adapter to carry on, in place of a new one"),
        ("--epochs", COUNT, 3, "passes over the pairs"),
        ("--rank", COUNT, 32, "LoRA's rank"),
        ("--alpha", COUNT, 16, "LoRA's alpha"),
        ("--learning-rate", POSITIVE, 8e-4, "the peak of a cosine schedule"),
        ("--batch", COUNT, 4, "pairs a step, over all processes"),
        seed,
        *machine,
    )
    grpo = command(
        "grpo",
        _grpo,
        "Carry on the adapter with GRPO, or resume.",
        ("--steps", COUNT, 200, "optimiser steps"),
        ("--prompts", COUNT, 2, "tools a step, over all processes"),
        ("--group", GROUP, 4, "answers to compare for each tool"),
        ("--max-tokens", COUNT, 128, "the longest answer; one that is cut off counts as refused"),
        ("--temperature", POSITIVE, 0.7, "for sampling the answers"),
        ("--learning-rate", POSITIVE, 5e-5, "the start of a linear schedule"),
        ("--beta", COST, 0.0, "the weight of the KL distance from the SFT adapter"),
        ("--length-cost", COST, 1.0, "points of overall that 1,000 bytes cost"),
        ("--endpoint", str, None, "the base URL of an OpenAI-compatible API with a judge"),
        ("--judge", str, None, "the judge's name there"),
        ("--judge-weight", SHARE, 0.5, "the judge's share of the quality"),
        seed,
        *machine,
    )
    answering: list[Option] = [
        ("--max-tokens", COUNT, 256, "the longest answer"),
        ("--batch", COUNT, 16, "answers at once"),
        seed,
    ]
    samples = "answers for each tool, of which the best grounded one is kept"
    evaluate = command(
        "evaluate",
        _evaluate,
        "Have each finished stage rewrite the validation tools, and compare.",
        ("--samples", COUNT, 1, samples),
        *answering,
    )
    command(
        "report",
        _report,
        "Print the tables and draw the curves.",
        ("--scores", Path, None, "a judge's scores for the sheet, as JSON Lines"),
    )
    merge = command("merge", _merge, "Merge an adapter into its model, for a server to load.")
    merge.add_argument("-o", "--output", type=Path, help="the folder to write (default: RUN/model)")
    pack = command("pack", _pack, "Rewrite tool files into a pack.", ("--samples", COUNT, 1, samples), *answering)
    pack.add_argument("tools", type=Path, nargs="+", metavar="TOOLS", help="tool files of any form")
    pack.add_argument("-o", "--output", type=Path, required=True, help="the pack to write")
    for each in (merge, pack):
        each.add_argument("--stage", choices=["sft", "grpo"], help="whose adapter (default: the last that is finished)")
    for each in (sft, grpo, evaluate, pack):
        each.add_argument("--bf16", action="store_true", help="compute in bfloat16, for a CPU that has it")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        args.action(args)
    except (Failure, mcp_desc.Error, OSError) as error:
        print(f"mcp-desc-train: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("mcp-desc-train: stopped; the same command resumes", file=sys.stderr)
        return 130
    return 0
