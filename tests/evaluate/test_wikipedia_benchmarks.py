"""HotpotQA and FEVER."""

import json

import pytest
from scripted import Scripted, act, finish

from thinkact import Episode, InputError, Result
from thinkact.core.steps import action
from thinkact.evaluate.base import Item
from thinkact.evaluate.datasets.fever import benchmark as fever
from thinkact.evaluate.datasets.hotpotqa import benchmark as hotpotqa
from thinkact.evaluate.datasets.hotpotqa.task import hotpotqa_task
from thinkact.evaluate.runner import Evaluation
from thinkact.models import load_model
from thinkact.tools.library.corpus import Corpus
from thinkact.tools.library.pages import Page

ROW = {"_id": "1", "question": "Where is Orla's mill?", "answer": "The Fens", "type": "bridge"}
CONTEXT = [["Orla &amp; Co", ["Orla owns a mill.", " It stands in the Fens."]]]
CLAIM = {"id": 1, "claim": "Orla is a film.", "label": "SUPPORTS"}
PAGE = {"id": "Orla_-LRB-film-RRB-", "lines": "0\t\n1\tOrla -LRB- 1999 -RRB- is Bo 's `` film '' .\tBo\tBo"}


def write(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def attempt(task, path, *replies):
    evaluation = Evaluation(task, path, load_model(Scripted(*replies)), "scripted")
    return evaluation.attempt("react", evaluation.items()[0])


def saying(answer):
    return Result(answer, "answered", [], [], {}, {}, "")


@pytest.mark.parametrize("context", [CONTEXT, {"title": [CONTEXT[0][0]], "sentences": [CONTEXT[0][1]]}])
def test_hotpotqa_searches_the_paragraphs_of_its_file(tmp_path, context):
    path = write(tmp_path / "dev.json", [{**ROW, "context": context}])
    outcome = attempt("hotpotqa", path, act("Search[Orla & Co]"), finish("fens"))
    assert outcome["result"]["trajectory"][1]["content"].endswith("a mill. It stands in the Fens.")
    assert (outcome["scores"], outcome["group"]) == ({"exact_match": 1, "f1": 1}, "bridge")


@pytest.mark.parametrize(
    ("answer", "gold", "exact", "f1"),
    [
        ("The U.S. Navy!", "us navy", 1, 1),
        ("Royal Navy ships", "the Royal Navy", 0, 0.8),
        ("yes, both", "yes", 0, 0),
        ("no", "no man", 0, 0),
        ("new new", "new york", 0, 0.5),
    ],
)
def test_hotpotqa_scores_as_the_official_script_does(answer, gold, exact, f1):
    assert hotpotqa.score(Item("", None, gold), saying(answer)) == {"exact_match": exact, "f1": f1}


@pytest.mark.parametrize(("task", "row", "limit"), [("hotpotqa", ROW, 7), ("fever", CLAIM, 5)])
def test_the_limit_counts_actions(tmp_path, task, row, limit):
    write(tmp_path / "pages.jsonl", PAGE)
    path = write(tmp_path / "data.jsonl", {**row, "context": CONTEXT})
    result = attempt(task, path, *(act(f"Search[page {n}]") for n in range(20)))["result"]
    assert result["status"] == "step_limit"
    assert sum(step["type"] == "Observation" for step in result["trajectory"]) == limit


@pytest.mark.parametrize("pages", ["pages.jsonl", "wiki-pages/wiki-pages/wiki-001.jsonl"])
def test_fever_finds_its_pages_and_undoes_their_tokenisation(tmp_path, pages):
    write(tmp_path / pages, {"id": "", "text": "", "lines": ""}, PAGE)
    replies = act("Search[Orla (film)]"), finish("It is true"), finish("supports")
    outcome = attempt("fever", write(tmp_path / "claims.jsonl", CLAIM), *replies)
    steps = [step["content"] for step in outcome["result"]["trajectory"]]
    assert steps[1] == 'Orla (film): Orla (1999) is Bo\'s "film".'
    assert "NOT ENOUGH INFO" in steps[3]
    assert outcome["scores"] == {"accuracy": 1}


@pytest.mark.parametrize(
    ("benchmark", "row", "message"),
    [
        (hotpotqa, CLAIM, "line 1: no 'question'"),
        (hotpotqa, {**ROW, "context": [1]}, "line 1: 'context' must be"),
        (fever, ROW, "line 1: no 'claim'"),
        (fever, {**CLAIM, "label": "TRUE"}, "line 1: 'label' must be one of"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, benchmark, row, message):
    with pytest.raises(InputError, match=message):
        benchmark.load(write(tmp_path / "data.jsonl", row))


def test_a_search_that_missed_before_opens_the_next_unread_page():
    pages = [Page("Pizza Inn", "", ["A pizza chain in Texas."]), Page("Papa Gino's", "", ["A pizza chain."])]
    search, state = hotpotqa_task(Corpus.of_pages(pages)).tools[0].run, {}
    assert search("pizza chain offices", state).text.startswith("Could not find")
    search("Pizza Inn", state)
    assert search('"Pizza chain offices"', state).text.endswith("unread:\nPapa Gino's: A pizza chain.")
    assert search("pizza chain offices", state).text.startswith("Could not find")


def test_a_failed_search_sent_again_later_brings_something_new(tmp_path):
    path = write(tmp_path / "dev.json", {**ROW, "context": CONTEXT})
    replies = act("Search[mill owner]"), act("Lookup[mill]"), act("Search[mill owner]"), finish("Fens")
    steps = attempt("hotpotqa", path, *replies)["result"]["trajectory"]
    assert steps[1]["content"].startswith("Could not find")
    assert steps[5]["content"].endswith("It stands in the Fens.")


def test_a_forced_answer_in_prose_is_kept(tmp_path):
    path = write(tmp_path / "dev.json", {**ROW, "context": CONTEXT})
    replies = *(act(f"Search[page {n}]") for n in range(7)), "I think that it is near Ely."
    assert attempt("hotpotqa", path, *replies)["result"]["answer"] == "I think that it is near Ely."


@pytest.mark.parametrize("method", ["standard", "react"])
def test_every_method_is_held_to_the_same_form_of_answer(tmp_path, method):
    path = write(tmp_path / "dev.json", {**ROW, "context": CONTEXT})
    model = Scripted(finish("yes"), finish("Orla's mill is in the Fens."))
    evaluation = Evaluation("hotpotqa", path, load_model(model), "scripted")
    result = evaluation.attempt(method, evaluation.items()[0])["result"]
    assert "does not ask for yes or no" in model.prompt()
    assert (result["answer"], result["trajectory"][-1]["content"]) == (
        "Fens",
        "Finish[Orla's mill is in the Fens.]",
    )


@pytest.mark.parametrize(
    ("said", "answer"),
    [("The mill is in the Fens.", "Fens"), ("I think that it is near Ely", "I think that it is near Ely")],
)
def test_a_forced_answer_is_trimmed_and_never_lost(tmp_path, said, answer):
    path = write(tmp_path / "dev.json", {**ROW, "context": CONTEXT})
    result = attempt("hotpotqa", path, *(act(f"Search[page {n}]") for n in range(7)), finish(said))["result"]
    assert (result["status"], result["answer"]) == ("step_limit", answer)


def test_the_embedded_model_loses_a_tool_once_it_has_repeated_itself_with_it(tmp_path):
    (item,) = hotpotqa.load(write(tmp_path / "dev.json", {**ROW, "context": CONTEXT}))
    steps = [action("Search", "Orla"), {"type": "Observation", "content": "A page."}]
    assert [move.name for move in item.task.moves(Episode("", steps))] == ["Search", "Lookup", "Finish"]
    steps += [steps[0], {**steps[1], "fault": "repeated"}, action("Lookup", "mill"), steps[1]]
    assert [move.name for move in item.task.moves(Episode("", steps))] == ["Lookup", "Finish"]


def test_after_a_miss_a_small_model_chooses_among_the_similar_titles():
    corpus = Corpus.of_pages(
        [Page("Pizza Inn", "", ["A chain based in Texas."]), Page("Papa Gino's", "", ["A pizza chain."])]
    )
    task = hotpotqa_task(corpus)
    missed = {"type": "Observation", "content": task.tools[0].run("pizza chain offices", {}).text}
    search, *_ = task.moves(Episode("", [action("Search", "pizza chain offices"), missed]))
    assert sorted(search.choices) == ["Papa Gino's", "Pizza Inn"]
