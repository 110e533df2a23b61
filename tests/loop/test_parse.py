import json
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thinkact.core.steps import action
from thinkact.errors import ParseError
from thinkact.loop.parse import parse_reply

SAMPLES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data" / "replies.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["id"])
def test_a_reply_is_read_as_its_sample_says(sample):
    several = sample.get("several_actions", False)
    if sample["expect"].get("retry"):
        with pytest.raises(ParseError):
            parse_reply(sample["reply"], several_actions=several)
    else:
        assert parse_reply(sample["reply"], several_actions=several) == [
            action(step["name"], step["argument"]) if "name" in step else step
            for step in sample["expect"]["steps"]
        ]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ('{"type": "Action", "content": "Finish[Erie has', "cut off"),
        ('{"type": "Action", "content": "list_files[]"}', r"list_files\[\{\}\]"),
        ('{"type": "Action", "content": "look it up"}', r"Name\[argument\]"),
        ('{"type": "Observation", "content": "Sunny."}', "come from the tools"),
        ('{"type": "text", "content": "Hello."}', '"Thought" or "Action"'),
        ("Erie is best.", "Finish"),
    ],
)
def test_the_error_tells_the_model_what_was_wrong(reply, reason):
    with pytest.raises(ParseError, match=reason):
        parse_reply(reply)


def test_a_reply_cut_anywhere_never_gives_an_action_that_the_whole_does_not():
    for sample in SAMPLES:
        reply = sample["reply"]
        if reply.startswith(("{", "[", "```json")) and "steps" in sample["expect"]:
            whole = parse_reply(reply)
            for length in range(len(reply)):
                with suppress(ParseError):
                    assert all(step in whole for step in parse_reply(reply[:length]) if "name" in step), (
                        length
                    )


PIECES = [
    *"{}[]()\"'\\,:`\n “”a1",
    *['{"type":', '"Action"', '"Thought"', '"content":', '"name":', '"arguments":', '"action":', "null"],
    *["Search[", "Finish[", "<think>", "</think>", "\nThought: ", "\nAction: ", "\nAction Input: "],
    *["\nObservation: ", "\nFinal Answer: ", "```", "\\u", "\\ud83c", "//"],
]
FRAGMENTS = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
DAMAGED = st.builds(
    lambda sample, at, cut, extra: sample["reply"][:at] + extra + sample["reply"][at + cut :],
    st.sampled_from(SAMPLES),
    st.integers(0, 120),
    st.integers(0, 10),
    FRAGMENTS,
)
KEYS = st.sampled_from(
    ["type", "content", "name", "action", "arguments", "thought", "steps", "function", "x"]
)
VALUES = st.recursive(
    st.sampled_from([None, 1, True, "", "Action", "Thought", "Finish", "Search", "Search[x]"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(max_examples=1000)
@given(st.text() | FRAGMENTS | DAMAGED | VALUES.map(json.dumps), st.booleans())
def test_any_text_gives_well_formed_steps_or_a_parse_error(text, several):
    try:
        steps = parse_reply(text, several_actions=several)
    except ParseError as error:
        assert 0 < len(str(error)) < 1000
        return
    names = [step.get("name") for step in steps]
    assert steps
    assert "Finish" not in names or not any(names[:-1])
    assert "Finish" not in names[:-1]
    assert several or not any(names[:-1])
    for step in steps:
        if step["type"] == "Action":
            assert step == action(step["name"], step["argument"])
            assert step["argument"].strip()
        else:
            assert step["type"] == "Thought"
            assert step["content"].strip()


@settings(max_examples=500)
@given(st.text() | FRAGMENTS, st.booleans())
def test_an_answer_in_valid_json_comes_back_verbatim(middle, ensure_ascii):
    answer = f" x{middle}\n()"
    reply = json.dumps({"type": "Action", "content": f"Finish[{answer}]"}, ensure_ascii=ensure_ascii)
    assert parse_reply(reply) == [action("Finish", answer)]


@pytest.mark.parametrize("opening", ["", '{"type": "Action", "content": "Finish[', "Action: Search["])
@pytest.mark.parametrize(
    "unit", ["[", "]", '"', "{", "\\", '["', "<think>", '{"type":', '{"a":[', "\nThought: ", "\nA[x]", " "]
)
def test_a_megabyte_of_anything_is_read_in_one_pass(opening, unit):
    started = time.process_time()
    with suppress(ParseError):
        parse_reply(opening + unit * (1_000_000 // len(unit)))
    # Not a test of speed: one pass takes seconds at most, and a quadratic parser takes hours.
    assert time.process_time() - started < 30
