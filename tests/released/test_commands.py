"""Scripts written against the released commands. This file passes on the release too."""

import csv
import json
from pathlib import Path

import pytest
from mocks import Failure
from released.record import play, run
from scripted import act, finish

RESULT = {"answer", "status", "trajectory", "sources", "usage", "details", "thread"}
LIMITS = [
    *("--max-steps", 5, "--max-total-tokens", 100_000, "--max-seconds", 600, "--tool-timeout", 30),
    *("--search-max-length", 500, "--context-window", 32_000, "--summarize"),
]


@pytest.fixture(autouse=True)
def files(mock):
    Path("brief.txt").write_text("Be brief.")
    Path("notes").mkdir()
    Path("notes/Leave.md").write_text("New staff get 25 days of leave.")
    Path("questions.csv").write_text(
        "question,answer\nHow much leave?,25\nHow many days?,25\nWho?,Ann\nWhy?,So\n"
    )


def printed(*words, **options):
    return json.loads(run(*words, "--json", **options))


def test_ask_chat_and_threads(mock):
    play(mock, act("Search[Leave]"), finish("25"), Failure(401), finish("Yes."), finish("Bye."))
    options = ["--model", "openai:mine", "--corpus", "notes", "--instructions", "brief.txt", "--offline"]
    first = printed(
        "ask", "How much?", *options, *LIMITS, "--thread", "t", "--approve", "Search", typed="y\n"
    )
    assert first.keys() >= RESULT and (first["answer"], first["thread"]) == ("25", "t")
    assert "25 days" in mock.requests[1].prompt and "Be brief." in mock.requests[1].prompt

    run("ask", "Sure?", "--thread", "t", "--quiet", exit_code=1)
    assert mock.requests[-1].body["model"] == "mine"
    assert printed("threads", "show", "t")["results"][-1]["status"] == "unfinished"
    assert run("threads", "resume", "t", "--model", "openai:other", "--quiet") == "Yes.\n"
    assert run("chat", "--thread", "t", "--task", "web", "--no-offline", typed="Thanks.\nexit\n") == "Bye.\n"

    export = json.loads(run("threads", "export", "t"))
    assert (export["version"], export["thread"]) == (1, "t")
    assert [one["question"] for one in export["results"]] == ["How much?", "Sure?", "Thanks."]
    assert "Question: Sure?" in run("threads", "show", "t")
    [entry] = printed("threads", "list")
    assert (entry["thread"], entry["question"]) == ("t", "How much?") and entry["updated"]
    run("threads", "delete", "t")
    assert printed("threads") == []
    run("threads", "show", "t", exit_code=2)


def test_methods_trials_and_lessons(mock):
    play(mock, finish("Paris."))
    assert printed("ask", "Where?", "--task", "wikipedia", "--method", "standard")["answer"] == "Paris."
    play(mock, finish("Lyon."), "Verdict: wrong", "Think of the capital.", finish("Paris."), "Verdict: right")
    assert printed("ask", "Where?", "--task", "web", "--trials", 2)["answer"] == "Paris."
    [lesson] = printed("lessons", "list")
    assert (lesson["question"], lesson["lesson"]) == ("Where?", "Think of the capital.")
    run("lessons", "delete", lesson["id"])
    run("lessons", "delete", "--all")
    assert printed("lessons") == []


def test_cities():
    wishes = ["--where", "rent <= 1500; state in OR | WA", "--prefer", "high sunshine", "--limit", 3]
    rows = printed("cities", "list", *wishes)
    assert len(rows) == 3 and all(row["rent_2br"] <= 1500 and row["state"] in ("OR", "WA") for row in rows)
    as_csv = csv.DictReader(run("cities", "list", *wishes, "--csv").splitlines())
    assert [row["name"] for row in as_csv] == [row["name"] for row in rows]
    assert printed("cities", "show", "Boise")["name"] == "Boise, ID"
    compared = printed("cities", "compare", "Boise", "Portland, ME")
    assert [row["name"] for row in compared] == ["Boise, ID", "Portland, ME"]
    assert "rent_2br" in run("cities", "measures")


def test_eval(mock):
    play(mock, finish("25"))
    data = ["qa", "--data", "questions.csv", "--corpus", "notes", "--out", "out", "--export", "good.jsonl"]
    how = ["--method", "react", "--method", "cot-sc", "--samples", 2, "--rounds", 2, "--concurrency", 2]
    agent = [
        "--model",
        "openai:mine",
        "--instructions",
        "brief.txt",
        "--max-steps",
        4,
        "--context-window",
        9000,
    ]
    react, voted = printed("eval", *data, *how, *agent, "--limit", 4, "--seed", 1)
    assert (react["task"], react["method"], react["n"], react["score"]) == ("qa", "react", 4, 0.5)
    assert react.keys() >= {"data", "model", "interval", "measures", "groups", "failures", "usage"}
    assert voted["against_first"].keys() >= {"better", "worse", "p"} and voted["usage"]["model_calls"] == 8
    assert Path("out/report.html").exists() and Path("out/summary.json").exists()
    assert json.loads(Path("good.jsonl").read_text().splitlines()[0])["messages"]


def test_refine(mock):
    play(mock, "Be very brief.")
    options = ["--draft", "brief.txt", "--rounds", 2, "--model", "openai:mine", "--offline", "--quiet"]
    refined = printed("refine", "Advise.", "--critic", "human", *options, typed="Stronger.\n\n")
    assert (refined["answer"], refined["status"], len(refined["rounds"])) == ("Be very brief.", "answered", 2)
    play(mock, "def double(n):\n    return 2 * n")
    Path("checks.py").write_text("assert double(2) == 4\n")
    tested = printed("refine", "Write double(n).", "--tests", "checks.py")
    assert tested["status"] == "answered" and tested["sandbox"] in ("bubblewrap", "monty")


def test_optimize(mock):
    search = [
        "--model",
        "openai:mine",
        "--rounds",
        2,
        "--proposals",
        1,
        "--patience",
        1,
        "--temperature",
        0.5,
    ]
    Path("points.csv").write_text("x;y\n1;3,5\n2;5,5\n3;7,5\n")
    play(mock, "[2, 1.5]")
    line = printed(
        "optimize",
        "linear",
        "--data",
        "points.csv",
        "--decimal",
        ",",
        "--target",
        0.01,
        "--chart",
        "fit.svg",
        *search,
    )
    assert (line["best"], line["stopped"], line["problem"]) == ([2, 1.5], "target", "linear")
    assert "<svg" in Path("fit.svg").read_text()
    assert all(
        one.keys() >= {"solution", "score", "gap", "gap_percent"} for one in line["references"].values()
    )
    cities = ["Boston, MA", "Miami, FL", "Denver, CO", "Seattle, WA"]
    assert sorted(printed("optimize", "tsp", "--cities", *cities, "--seed", 2, *search)["best"]) == sorted(
        cities
    )

    play(mock, lambda request: finish("25") if request.body["model"] == "scorer" else "Count the days.")
    prompt = ["optimize", "prompt", "--data", "questions.csv", "--task", "qa", "--train", 2, "--test", 2]
    prompt += [
        "--scoring-model",
        "openai:scorer",
        "--method",
        "standard",
        "--instructions",
        "brief.txt",
        *search,
    ]
    run(*prompt, "--dry-run")
    assert mock.requests == []
    best = printed(*prompt, "--max-steps", 3, "--out", "best.txt")
    assert best.keys() >= {"task", "scoring_model", "start", "train", "test", "scoring_usage", "file"}
    assert Path("best.txt").read_text().strip() == best["best"]
