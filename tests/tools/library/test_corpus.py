import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from scripted import Scripted, act, finish

from thinkact import Agent
from thinkact.errors import InputError
from thinkact.tasks.wikipedia import corpus_task
from thinkact.tools.library import corpus as corpus_module
from thinkact.tools.library.corpus import Corpus
from thinkact.tools.library.pages import page_tools

HOUSE = """\
---
title: "House log"
tags: upkeep
---
A line that an editor wrapped, because it was longer than the margin in
March. A second sentence.

## Boiler
- Serviced by Okafor Heating
- Pressure is 1.5 bar

```sh
# not a heading
```
"""


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_module, "cache_folder", lambda: tmp_path / "cache")
    folder = tmp_path / "my notes"
    (folder / "2026").mkdir(parents=True)
    (folder / "2026" / "03-01.md").write_text(HOUSE)
    (folder / "misc.TXT").write_text("A dull day.\n" * 200 + "The spare key is under the blue pot.\n")
    (folder / "rows.jsonl").write_text(
        '{"Title": "Vet", "text": "Miso is due her rabies shot in June."}\n\n{"body": ["One.", "Two."]}\n'
    )
    return folder


def search(folder, query):
    return page_tools(Corpus.of_folder(folder))[0].run(query, {})


@pytest.mark.parametrize("name", ["House log", "03-01", "2026/03-01.md"])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_markdown_opens_by_title_or_file_name(notes, name, encoding, newline):
    (notes / "2026" / "03-01.md").write_text(HOUSE, encoding, newline=newline)
    page = Corpus.of_folder(notes).open(name)
    assert (page.title, page.url) == ("House log", (notes / "2026" / "03-01.md").as_uri())
    assert page.sentences == [
        "A line that an editor wrapped, because it was longer than the margin in March.",
        "A second sentence.",
        "Boiler: Serviced by Okafor Heating",
        "Pressure is 1.5 bar",
        "# not a heading",
        "tags: upkeep",
    ]


def test_rows_are_cited_with_their_lines(notes):
    corpus = Corpus.of_folder(notes / "rows.jsonl")
    assert corpus.open("vet").url == f"{(notes / 'rows.jsonl').as_uri()}#L1"
    assert corpus.open("rows 3").sentences == ["One.", "Two."]


def test_one_search_reaches_text_deep_in_an_untitled_note(notes):
    model = Scripted(
        act("Search[where are the spare keys kept?]"), act("Lookup[pot]"), finish("Under the pot.")
    )
    result = Agent(model, task=corpus_task(notes)).ask("Where is the spare key?")
    assert "The spare key is under the blue pot." in result.trajectory[1]["content"]
    assert result.trajectory[3]["content"].startswith("(Result 1 / 1 in misc)")
    assert result.sources == [{"title": "misc", "url": (notes / "misc.TXT").as_uri()}]


def test_one_long_file_can_give_several_passages(notes):
    (notes / "long.txt").write_text(
        "A ferry leaves at six.\n" + "Filler here.\n" * 200 + "A ferry returns at ten."
    )
    text = search(notes, "ferry").text
    assert "at six" in text
    assert "at ten" in text


@pytest.mark.parametrize(
    ("text", "query"), [("我的护照在抽屉里。", "护照"), ("Le café ferme tôt.", "CAFE tot")]
)
def test_other_languages_are_found(notes, text, query):
    (notes / "x.txt").write_text(text, "utf-8")
    assert f"[x] {text}" in search(notes, query).text


def test_pages_with_one_title_are_told_apart(notes):
    for name in "ab":
        (notes / f"{name}.md").write_text(f"# Minutes\nWritten by {name}.")
    corpus = Corpus.of_folder(notes)
    assert {match.title: corpus.open(match.title).sentences for match in corpus.similar("Minutes")} == {
        "Minutes (a.md)": ["Written by a."],
        "Minutes (b.md)": ["Written by b."],
    }


def test_only_changed_files_are_read_again(notes, monkeypatch):
    Corpus.of_folder(notes)
    read, real = [], corpus_module.read_pages
    monkeypatch.setattr(corpus_module, "read_pages", lambda path: read.append(path.name) or real(path))
    (notes / "misc.TXT").write_text("The key is now with Noor.")
    (notes / "new.md").write_text("A kayak.")
    (notes / "rows.jsonl").unlink()
    corpus = Corpus.of_folder(notes)
    assert read == ["misc.TXT", "new.md"]
    assert [bool(corpus.similar(word)) for word in ("Noor", "kayak", "boiler", "pot", "rabies")] == [
        1,
        1,
        1,
        0,
        0,
    ]
    assert corpus.open("Vet") is None


def test_a_running_agent_sees_a_new_file_at_the_next_question(notes):
    agent = Agent(Scripted(act("Search[kayak]"), finish("Red.")), task=corpus_task(notes))
    (notes / "new.md").write_text("The kayak is red.")
    assert "The kayak is red." in agent.ask("What colour is it?").trajectory[1]["content"]


def test_hidden_and_other_files_are_left_out(notes):
    for name in (".secret.md", ".git/a.md", "node_modules/a.md", "a.py"):
        (notes / name).parent.mkdir(exist_ok=True)
        (notes / name).write_text("Zebra.")
    (notes / "broken.md").symlink_to(notes / "gone")
    (notes / "loop").symlink_to(notes)
    assert not Corpus.of_folder(notes).similar("zebra")


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("bad.jsonl", '{"text": "A."}\n{"text": oops}', "bad.jsonl, line 2: not valid JSON"),
        ("bad.jsonl", '{"text": "A."}\n\n{"titel": "B"}', "bad.jsonl, line 3: no 'text'"),
        ("bad.jsonl", '{"text": {"a": 1}}', "bad.jsonl, line 1: 'text' must be text"),
        ("bad.txt", "PK\0\0", "bad.txt is not a text file"),
    ],
)
def test_a_bad_file_is_named_each_time_and_the_rest_are_read(notes, caplog, name, content, problem):
    (notes / name).write_text(content)
    for _ in range(2):
        caplog.clear()
        assert Corpus.of_folder(notes).open("Vet")
        assert problem in caplog.text
    with pytest.raises(InputError, match=problem):
        Corpus.of_folder(notes / name)


def test_a_path_with_nothing_to_read_is_refused(notes):
    (notes / "empty").mkdir()
    with pytest.raises(InputError, match=r"no text in files ending \.md"):
        Corpus.of_folder(notes / "empty")
    with pytest.raises(InputError, match="no folder or file"):
        Corpus.of_folder(notes / "nowhere")


@pytest.mark.parametrize("damage", ["version", "bytes"])
def test_an_index_that_cannot_be_used_is_built_again(notes, tmp_path, damage):
    Corpus.of_folder(notes)
    (index,) = tmp_path.glob("cache/corpora/*.db")
    with closing(sqlite3.connect(index)) as db:
        db.executescript("DELETE FROM names; PRAGMA user_version = 999; PRAGMA wal_checkpoint(TRUNCATE);")
    if damage == "bytes":
        index.write_bytes(b"not a database" * 999)
    assert Corpus.of_folder(notes).open("Vet")


SEARCH_IN_A_PROCESS = """
import pathlib, sys
from thinkact.tools.library import corpus
corpus.cache_folder = lambda: pathlib.Path(sys.argv[2])
print([match.title for match in corpus.Corpus.of_folder(sys.argv[1]).similar("rabies")])
"""


def test_processes_that_start_together_index_each_page_once(notes, tmp_path):
    (notes / "many.jsonl").write_text("\n".join(json.dumps({"text": f"Row {n}."}) for n in range(3000)))
    command = [sys.executable, "-c", SEARCH_IN_A_PROCESS, notes, tmp_path / "cache"]
    with ThreadPoolExecutor(2) as pool:
        assert [out.strip() for out in pool.map(subprocess.check_output, [command] * 2)] == [b"['Vet']"] * 2


def test_a_row_with_null_text_does_not_cost_the_file(notes):
    (notes / "rows.jsonl").write_text('{"title": "A", "text": null}\n{"title": "B", "text": "Here."}')
    assert search(notes, "B").text == "B: Here."


def test_list_items_do_not_run_together(notes):
    assert "Okafor Heating\nPressure" in search(notes, "boiler").text


def test_threads_search_while_others_refresh(notes):
    corpus = Corpus.of_folder(notes)

    def work(n):
        (notes / f"{n}.md").write_text(f"Parcel x{n}.")
        corpus.refresh()
        return corpus.similar(f"x{n}")[0].title

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(24))) == [str(n) for n in range(24)]
