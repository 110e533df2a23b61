"""What the release stored opens whole, and goes on. test_server.py has the server's part."""

import json
from sqlite3 import OperationalError
from unittest.mock import Mock

import pytest
from filelock import FileLock
from released.record import BOISE, EVAL, LINEAR, SERVED, play, run, search_words
from scripted import finish

from thinkact.cities.table import load_table


@pytest.fixture(autouse=True)
def shown(unpack, tmp_path):
    return unpack(tmp_path)


def results(thread):
    return json.loads(run("threads", "export", thread))["results"]


def test_threads_are_listed_and_exported_as_they_were(shown):
    listed = json.loads(run("threads", "list", "--json"))
    assert [entry for entry in listed if entry["thread"] in shown["threads"]] == shown["list"]
    for name, export in shown["threads"].items():
        assert json.loads(run("threads", "export", name)) == export


def test_an_answered_thread_goes_on_with_its_options_and_its_past(shown, mock):
    play(mock, finish("The Ozark Trail."))
    assert run("ask", "And in Missouri?", "--thread", "día de campo") == "The Ozark Trail.\n"
    assert "The Katy Trail." in mock.requests[0].prompt and "The Buckeye Trail." in mock.requests[0].prompt
    assert results("día de campo")[:-1] == shown["threads"]["día de campo"]["results"]


def test_the_advisor_goes_on_from_the_details_that_it_stored(shown, mock):
    play(mock, *BOISE)
    result = json.loads(run("ask", "Is it still the one?", "--thread", "city", "--json"))
    assert (result["status"], result["details"]["cities"][0]["name"]) == ("answered", "Boise, ID")
    assert results("city")[:-1] == shown["threads"]["city"]["results"]


@pytest.mark.parametrize(("thread", "answers"), [("paused", ["Done."]), ("unfinished", ["One.", "Done."])])
def test_a_run_that_had_not_ended_is_resumed(thread, answers, mock):
    play(mock, finish("Done."))
    result = json.loads(run("threads", "resume", thread, "--json", typed="yes\n"))
    assert [step["type"] for step in result["trajectory"]] == ["Thought", "Action", "Observation", "Action"]
    assert "reject" not in result["trajectory"][2]["content"]
    assert (len(mock.requests), [one["answer"] for one in results(thread)]) == (1, answers)


def holders(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text in path.read_bytes()]


@pytest.mark.parametrize("name", ["web", "killed"])
def test_the_servers_conversations_go_on_here(name, shown, mock):
    before = shown["conversations"][name]["results"]
    play(mock, finish("Quite."))
    assert run("ask", "Sure?", "--thread", SERVED[name]) == "Quite.\n"
    assert results(SERVED[name])[:-1] == before and before[-1]["answer"] in mock.requests[0].prompt


def test_nothing_deleted_before_or_after_the_migration_is_left(tmp_path):
    home = tmp_path / "home"
    assert holders(home, b"zeppelin") and holders(home, b"Rio Grande") and holders(home, b"Buckeye")
    run("threads", "delete", SERVED["web"])
    run("threads", "delete", "día de campo")
    assert holders(home, b"zeppelin") + holders(home, b"Rio Grande") + holders(home, b"Buckeye") == []


def test_the_servers_folder_waits_while_it_is_in_use_or_damaged(shown, tmp_path, capsys):
    def listed():
        return len(json.loads(run("threads", "--json")))

    folder = tmp_path / "home/server"
    with FileLock(folder / "lock"):
        assert listed() == len(shown["list"])
    pickled = folder / ".langgraph_api/.langgraph_checkpoint.2.pckl"
    whole = pickled.read_bytes()
    pickled.write_bytes(whole[:5000])
    assert listed() == len(shown["list"]) and "cannot be read" in capsys.readouterr().err
    pickled.write_bytes(whole)
    assert listed() == len(shown["list"]) + 6


def test_a_migration_that_fails_halfway_is_made_whole_next_time(shown, monkeypatch):
    for step in ("tables.add_named_thread", "_import_thread"):
        with monkeypatch.context() as patched:
            patched.setattr(
                f"thinkact.store.migrate.{step}", Mock(side_effect=OperationalError("disk is full"))
            )
            run("threads", exit_code=1)
    test_threads_are_listed_and_exported_as_they_were(shown)
    assert results(SERVED["web"]) == shown["conversations"]["web"]["results"]


def test_lessons_are_listed_and_reach_the_next_attempt(shown, mock):
    assert json.loads(run("lessons", "--json")) == shown["lessons"]
    play(mock, finish("Canberra."), "Verdict: right")
    run("ask", "What is the capital of Australia?", "--task", "web", "--trials", "1")
    assert "The largest city need not be the capital." in mock.requests[0].prompt


def test_an_evaluation_is_reported_at_no_cost_and_then_extended(shown, mock):
    play(mock, finish("8"))
    summary = json.loads(run(*EVAL, "--limit", "2"))
    assert {name: summary[name] for name in shown["evaluation"]} == shown["evaluation"]
    assert mock.requests == []
    assert json.loads(run(*EVAL))["score"] == pytest.approx(2 / 3, abs=0.001)
    assert len(mock.requests) == 1


def test_a_search_goes_on_from_its_checkpoint(shown, mock):
    play(mock, "[5, 7]")
    line = json.loads(run(*LINEAR, "--rounds", "3", "--checkpoint", "line"))
    assert (line["history"][:-1], len(mock.requests)) == (shown["line"]["history"], 1)
    play(mock, "sailboat")
    assert [trial["solution"] for trial in search_words(rounds=2).history] == ["a", "boat", "sailboat"]


def test_a_search_that_failed_goes_on_from_the_data_folder(mock):
    play(mock, "[5, 7]")
    line = json.loads(run(*LINEAR, "--rounds", "2", "--seed", "1"))
    assert [trial["solution"] for trial in line["history"] if trial["round"]] == [[7, 9], [5, 7]]


def test_refreshed_figures_lie_over_the_table():
    table = load_table()
    denver = next(row for row in table.rows if row["name"] == "Denver, CO")
    assert (denver["median_aqi"], table.measures["median_aqi"].year) == (77, "2025")
