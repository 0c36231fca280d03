"""What a pack takes from a model's answers."""

import math

import mcp_desc
import pytest
from mcp_desc_train import chat, composing
from mcp_desc_train.dataset import Corpus

HARBOUR = {"properties": {"harbour": {"type": "string"}, "unit": {"type": "string"}}, "required": ["harbour"]}
SIBLING = {"name": "tide_almanac", "description": "Get the tides of a whole year."}
BODY = "Get the tide at a harbour"
POINTER = "Use tide_almanac for a whole year."


def said(*parts):
    """An answer made of texts, each followed by the chance that the model gave it."""
    texts, chances = parts[::2], parts[1::2]
    log_chances = []
    for text, chance in zip(texts, chances, strict=True):
        log_chances += [0.0] * (len(text) - 1) + [math.log(chance)]
    return chat.Answer("".join(texts), None, tuple(log_chances))


def packed(description, *answers, sibling=SIBLING):
    tools = mcp_desc.parse_tools([{"name": "get_tide", "description": description, "inputSchema": HARBOUR}, sibling])
    return composing.improvements(Corpus(tools), {tools[0]: answers}).get(tools[0])


def test_a_likely_answer_is_taken_whole():
    assert packed("Tide", said(f"{BODY}.", 0.5, f" {POINTER}", 0.5)) == f"{BODY}. {POINTER}"


def test_an_unlikely_end_is_cut():
    assert packed("Tide", said(BODY, 0.5, ", with a unit.", 0.001, f" {POINTER}", 0.01)) == f"{BODY}."


def test_a_pointer_outlives_an_unlikely_body():
    answer = said("Get a tide.", 0.001, f" {POINTER}", 0.5)
    assert packed(BODY, answer) == f"{BODY}. {POINTER}"
    assert packed(f"{BODY}:\n- high\n- low", answer).endswith(f"- low\n\n{POINTER}")


@pytest.mark.parametrize(
    ("description", "answer"),
    [
        ("Tide", said(f"{BODY}.", 0.001)),
        ("Tide", chat.answer(f"{BODY}.", is_cut=True)),
        ("Tide", said(f"{BODY}, from a Redis cache that is refreshed nightly.", 0.9)),
        (f"{BODY}.", said(f"{BODY}.", 0.9)),
        ("tide; British estuaries only, measured above chart datum", said(f"{BODY}.", 0.9)),
        (f"{BODY}.", said(f"{BODY}.", 0.9, " Use tide_almanac for a unit.", 0.9)),
        ("查询港口的潮汐。", said("查询港口的潮汐。", 0.9, f" {POINTER}", 0.9)),
    ],
    ids=["unlikely", "cut", "invented", "a copy", "facts lost", "a wrong reason", "another language"],
)
def test_the_rest_is_left_to_the_rules(description, answer):
    assert packed(description, answer) is None


def test_each_of_several_answers_may_give_a_part():
    first = said("Get a tide.", 0.001, f" {POINTER}", 0.5)
    assert packed("Tide", first, said(f"{BODY}.", 0.5)) == f"{BODY}. {POINTER}"


def test_the_rules_pointer_goes_before_the_models():
    lister = {"name": "list_harbours", "description": "List all harbours."}
    text = packed("Tide", said(f"{BODY}.", 0.5, " Use list_harbours for all harbours.", 0.5), sibling=lister)
    assert text == f"{BODY}. Use list_harbours to find the harbour."


def test_no_tools_make_an_empty_pack():
    assert composing.improvements(Corpus([]), {}) == {}
