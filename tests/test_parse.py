import json
from pathlib import Path

import pytest

from thinkact.errors import ParseError
from thinkact.parse import parse_reply
from thinkact.steps import action

SAMPLES = [
    json.loads(line)
    for line in (Path(__file__).parent / "data" / "replies.jsonl").read_text("utf-8").splitlines()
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
