"""The blind sheet, and the arithmetic of the tables."""

import json

import mcp_desc
import pytest
from mcp_desc_train import Failure, files, judging, report


@pytest.fixture
def key(sample, tmp_path):
    tools = mcp_desc.read_tools(sample / "tools.jsonl")
    texts = {writer: dict.fromkeys(tools, text) for writer, text in {"original": "A", "rules": "A", "SFT": "B"}.items()}
    judging.write_sheet(tmp_path / "sheet.md", tmp_path / "key", texts, seed=0)
    return tmp_path / "key"


def test_the_sheet_names_no_writer_and_shuffles_them(key):
    sheet, items = key.with_name("sheet.md").read_text(), files.read(key, "key")
    assert not any(word in sheet for word in ("original", "rules", "SFT", "Tide."))
    assert all(f'\n{row["item"]}: "{row["text"]}"\n' in sheet for row in items) and len(items) == 24
    assert {tuple(row["writers"]) for row in items if row["item"].endswith("a")} == {("original", "rules"), ("SFT",)}


def test_scores_find_their_texts_and_must_be_complete(key):
    def read(rows):
        key.with_name("scores").write_text("\n".join(map(json.dumps, rows)))
        return judging.read_scores(key.with_name("scores"), key)

    rows = [
        {"item": row["item"], **dict.fromkeys(judging.DIMENSIONS, {"A": 1, "B": 3}[row["text"]])}
        for row in files.read(key, "key")
    ]
    assert {(text, marks["overall"]) for (_, text), marks in read(rows).items()} == {("A", 1), ("B", 3)}
    for broken, cause in [
        (rows[1:], "lacks 1 of the sheet's 24 items, the first being 1a"),
        ([{**rows[0], "clarity": 4}], "line 1: each of .* from 0 to 3"),
        ([{**rows[0], "item": "99z"}], "no item '99z'"),
        ([*rows, {**rows[0], "clarity": 0}], "already has other scores"),
    ]:
        with pytest.raises(Failure, match=cause):
            read(broken)


def test_the_risk_proxy_matches_its_reference_value():
    marks = {"functionality": 2.6667, "information_completeness": 2.25, "clarity": 2.7708}
    assert round(report.risk_proxy(marks), 4) == 0.1458


def test_the_interval_is_about_two_standard_errors_each_way():
    assert report.interval([-1, 1] * 50) == pytest.approx((-0.196, 0.196), abs=0.03)
