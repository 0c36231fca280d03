import mcp_desc
import pytest
from mcp_desc_train import chat, writing
from mcp_desc_train.dataset import Corpus, Dataset

SCHEMA = {"properties": {"harbour": {"type": "string", "description": "A harbour's name"}}, "required": ["harbour"]}
GOOD = chat.answer("Get the tide at a harbour, given its name.")
THIN = chat.answer("Tide.")
INVENTED = chat.answer("Get the tide at a harbour, given its name. Results are cached for 15 minutes in Redis.")


def tide(description):
    (tool,) = mcp_desc.parse_tools({"name": "get_tide", "description": description, "inputSchema": SCHEMA})
    return Corpus([tool]), tool


def test_the_best_grounded_answer_is_kept():
    corpus, tool = tide("")
    assert writing.best(corpus, tool, [INVENTED, THIN, chat.answer(GOOD.text, is_cut=True), GOOD]) == GOOD
    assert writing.best(corpus, tool, [INVENTED, chat.answer("")]) == INVENTED


@pytest.mark.parametrize("layout", ["siblings", "brief"])
def test_a_run_remembers_its_prompt(cli, run, sample, tmp_path, layout):
    assert Dataset.load(run).layout == "compact"
    rewrites = ["--rewrites", sample / "rewrites.jsonl"]
    cli("data", tmp_path / "other", sample / "tools.jsonl", *rewrites, "--prompt", layout)
    assert Dataset.load(tmp_path / "other").layout == layout


def test_a_prompt_of_a_later_release_is_refused(cli, run):
    path = run / "dataset.jsonl"
    path.write_text(path.read_text().replace('"split":', '"prompt":"verse","split":'))
    assert "is for the prompt 'verse'" in cli("sft", run, status=2)
