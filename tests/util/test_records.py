import json

import pytest

from thinkact.errors import InputError
from thinkact.util import records
from thinkact.util.records import read_records

ROWS = [{"question": "Où, and why?", "answer": "7"}, {"question": "Two\nlines", "answer": "b"}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
CSV = 'question,answer\n"Où, and why?",7\n"Two\nlines",b\n'


def read(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [{key: row.text(key) for key in ROWS[0]} for row in read_records(path, ["question", "answer"])]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.jsonl", "\ufeff\n" + LINES.replace("}\n", "}\r\n\r\n")),
        ("a.jsonl", LINES.replace('"7"', "7").replace("question", "Question")),
        ("a.txt", LINES),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.json", LINES.encode("utf-16")),
        ("a.csv", CSV),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.csv", CSV.replace("\n", "\r\n").encode("cp1252")),
        ("a.csv", 'My quiz\n;\n ANSWER ;Question;\n7;Où, and why?;\n;;\nb;"Two\nlines";\n'),
        ("a.tsv", 'question\tanswer\nOù, and why?\t7\nquestion\tanswer\n"Two\nlines"\tb'),
    ],
)
def test_files_read_alike_however_they_were_saved(tmp_path, name, content):
    assert read(tmp_path, name, content) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", LINES + '\n{"question": "q"}\n', "line 4: no 'answer'. It has: question"),
        ("a.jsonl", LINES + '{"question": "q", "answer": "a"\n' + LINES, "line 3: not valid JSON"),
        ("a.jsonl", LINES + '{"question": "q", "answer": "a"\n\n  ' + LINES, "line 3: not valid JSON"),
        ("a.jsonl", LINES + '{"question": "q\n' + LINES, "line 3: not valid JSON"),
        ("a.jsonl", LINES + "42\n", "line 3: expected a JSON object, not 42"),
        ("a.jsonl", '{"question": ["q"], "answer": "a"}', "line 1: 'question' must be text"),
        ("a.json", json.dumps([*ROWS, {"question": " "}], indent=1), "line 10: 'question' is empty"),
        ("a.json", '[\n{"question": "q",\n "answer": oops}]', "line 3: not valid JSON"),
        ("a.json", json.dumps(ROWS)[:-1], "the list never ends"),
        ("a.json", "[" * 100_000, "line 1: nested too deeply"),
        ("a.json", "[]", "has no rows"),
        ("a.csv", "", "has no rows"),
        ("a.csv", CSV + "one, two,three\n", "line 5: 3 cells under 2 columns"),
        ("a.csv", CSV + '"open,a\nq,a\n', "line 5: not valid CSV"),
        ("a.csv", "prompt,reply\nq,a\n", "header with question, answer, but found: prompt,reply"),
        ("a.csv", "question,answer,Answer\nq,a,b\n", "two columns are named 'answer'"),
        ("a.csv", "city,state\nCañon City\0,CO\nReno,NV\nBoise,ID\n", "not a text file"),
        ("a.xlsx", b"PK\3\4\0\0", "not a text file"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(tmp_path, name, content)
    assert name in str(caught.value)


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path, monkeypatch):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot read"):
            read_records(path)
    monkeypatch.setattr(records, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read(tmp_path, "a.csv", CSV)
