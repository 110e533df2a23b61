"""A program written against the release. This file passes on the release too, and is not to be adapted."""

import asyncio
import json
import runpy
from dataclasses import replace

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command
from mocks import Failure
from released.record import BOISE, HERE, interface, play, run
from scripted import Scripted, act, finish, observations, thought

import thinkact
from thinkact import Agent, Answer, Episode, Task, Tool, ToolError, ToolResult

USAGE = {"model_calls", "input_tokens", "output_tokens", "cached_tokens", "seconds"}


def stock(item: str) -> int:
    """How many of an item are in stock."""
    if item == "gold":
        raise ToolError("Ask for bolts.")
    return 40


async def price(item: str, count: int = 1) -> str:
    """The price of some items."""
    return f"${0.25 * count:.2f}"


def test_no_name_argument_flag_node_or_state_key_is_gone_or_moved():
    now = interface()
    now["Agent()"] += now["thinkact.graph.react context"]  # its keywords, which the next test passes
    released = json.loads((HERE / "interface.json").read_text())
    gone = {name: set(items) - set(now.get(name, ())) for name, items in released.items()}
    assert {name: items for name, items in gone.items() if items} == {}
    assert released.keys() <= now.keys()


def test_an_agent_with_every_keyword(ask):
    calls = act("stock[gold]", "stock[bolts]", 'price[{"item": "bolts", "count": 30}]')
    model = Scripted(f"{thought('Check.')}\n{calls}", finish("Yes."), finish("Still yes."))
    agent = Agent(
        model, tools=[stock, price], task=None, instructions="Be brief.", max_steps=5, max_total_tokens=10**6,
        max_seconds=600, search_max_length=500, tool_timeout=30, context_window=32_000, summarize=True,
        temperature=None, approve=(), offline=True, checkpointer=InMemorySaver(),
    )  # fmt: skip
    result = ask(agent, "Can I buy 30 bolts?", thread="shop", verbose=True)

    assert isinstance(result, thinkact.Result) and "Be brief." in model.prompt()
    assert (result.answer, result.status, result.thread, result.details) == ("Yes.", "answered", "shop", {})
    assert observations(result) == ["Ask for bolts.", "40", "$7.50"]
    assert result.trajectory[:2] == [
        {"type": "Thought", "content": "Check."},
        {"type": "Action", "content": "stock[gold]", "name": "stock", "argument": "gold"},
    ]
    assert result.usage.keys() >= USAGE and result.usage["model_calls"] == 2
    assert json.loads(json.dumps(result.to_dict()))["answer"] == "Yes."
    assert ask(agent, "Sure?", thread="shop").answer == "Still yes."
    assert "Can I buy 30 bolts?" in model.prompt()


def test_streams_give_whole_steps_and_then_the_answer():
    def agent():
        return Agent(Scripted(f"{thought('Check.')}\n{act('stock[bolts]')}", finish("40")), tools=[stock])

    async def gathered():
        return [event async for event in agent().astream("How many?", thread="a")]

    for events in (list(agent().stream("How many?", thread="a")), asyncio.run(gathered())):
        assert [event["type"] for event in events] == ["Thought", "Action", "Observation", "Action", "Answer"]
        assert events[-1]["content"] == events[-1]["result"].answer == "40"


@pytest.mark.parametrize(
    ("decision", "seen"),
    [
        ("approve", "40"),
        ("reject", "rejected"),
        ({"reject": "No."}, "No."),
        ({"edit": "gold"}, "Ask for bolts."),
    ],
)
def test_approval(decision, seen):
    for resume in (Agent.resume, lambda *arguments: asyncio.run(Agent.aresume(*arguments))):
        agent = Agent(Scripted(act("stock[bolts]"), finish("Done.")), tools=[stock], approve=["stock"])
        paused = agent.ask("How many?")
        pending = paused.details["pending"]
        assert (paused.status, pending["name"], pending["argument"]) == ("paused", "stock", "bolts")
        assert seen in observations(resume(agent, paused.thread, decision))[0]


def test_errors_and_going_on_after_one(mock):
    play(mock, act("stock[bolts]"), Failure(401), finish("40"))
    agent = Agent("openai:mock", tools=[stock], temperature=0.5)
    with pytest.raises(thinkact.ModelError) as failure:
        agent.ask("How many?")
    assert observations(agent.resume(failure.value.thread)) == ["40"]
    assert mock.requests[-1].body["temperature"] == 0.5
    for wrong in (lambda: agent.ask(" "), lambda: Agent(Scripted(), tools=[stock], max_steps=0)):
        with pytest.raises(thinkact.InputError):
            wrong()
    assert issubclass(thinkact.InputError, ValueError)
    errors = (thinkact.InputError, thinkact.ModelError, thinkact.ParseError, ToolError)
    assert all(issubclass(error, thinkact.ThinkactError) for error in errors)


def test_a_limit_ends_a_run_with_an_answer():
    model = Scripted(act("stock[bolts]"), finish("About 40."))
    result = Agent(model, tools=[stock], max_steps=1, checkpointer=False).ask("How many?")
    assert (result.status, result.answer) == ("step_limit", "About 40.")


def test_a_task_and_a_tool_of_ones_own():
    book = {"title": "The book", "url": "https://example.org"}

    def turn(direction, state):
        state["page"] += 1
        return ToolResult(f"Page {state['page']}.", sources=[book], done=direction == "shut")

    def prepare(episode):
        assert isinstance(episode, Episode) and not episode.earlier
        episode.state["page"] = 0
        return episode.question.upper()

    task = Task(
        "Give the year.",
        [Tool("Turn", "Turns the page.", turn, argument="forward", stateful=True)],
        ["Question: The Moon landing.\nThought: Apollo 11.\nAction: Finish[1969]"],
        name="years", prepare=prepare, max_actions=5, thoughts="sometimes", history=3,
        check=lambda answer, episode: None if answer.isdigit() else "Digits only.",
        present=lambda answer, episode: Answer(f"In {answer}.", details={"pages": episode.state["page"]}),
    )  # fmt: skip
    model = Scripted(act("Turn[on]"), act("Turn[on]"), finish("long ago"), finish("1825"))
    result = Agent(model, task=task).ask("The Erie Canal.")
    assert observations(result) == ["Page 1.", "Page 2.", "Digits only."]
    assert (result.answer, result.details, result.sources) == ("In 1825.", {"pages": 2}, [book])
    assert "THE ERIE CANAL." in model.prompt() and "Apollo 11." in model.prompt()
    ended = Agent(Scripted(act("Turn[shut]")), task=replace(task, check=None, present=None)).ask("Stop.")
    assert (ended.answer, ended.usage["model_calls"]) == ("Page 1.", 1)


def test_a_corpus(tmp_path):
    (tmp_path / "Leave.md").write_text("New staff get 25 days of leave.")
    agent = Agent(Scripted(act("Search[Leave]"), finish("25")), task=thinkact.corpus_task(tmp_path))
    assert "25 days" in observations(agent.ask("How much leave?"))[0]


def test_parse_reply():
    assert [step["argument"] for step in thinkact.parse_reply(act("A[1]", "B[2]"))] == ["1"]
    assert len(thinkact.parse_reply(act("A[1]", "B[2]"), several_actions=True)) == 2
    with pytest.raises(thinkact.ParseError):
        thinkact.parse_reply("")


def test_the_advisors_details():
    def details(query, words):
        return Agent(Scripted(act(f"Cities[{query}]"), finish(words))).ask(f"Cities[{query}]").details

    found = details("miles_to(Boise, ID) <= 5; rent_2br <= 3000; high sunshine; like Reno, NV", "Boise, ID.")
    assert (found["outcome"], found["cities"][0]["name"]) == ("recommend", "Boise, ID")
    assert found["places"][0].keys() >= {"name", "latitude", "longitude"}
    limit, preference = found["limits"][1], found["preferences"][0]
    assert (limit["measure"], limit["op"], limit["value"]) == ("rent_2br", "<=", 3000)
    assert (preference["measure"], preference["direction"], preference["weight"]) == ("sunshine", "high", 1)
    assert (limit["clause"], preference["clause"]) == ("rent_2br <= 3000", "high sunshine")
    assert limit["text"] and preference["text"] and limit["clause"] in found["query"]
    assert found["other_wishes"][0]["clause"] == "like Reno, NV" and "Boise" in found["headline"]
    assert found["reasons"][0].keys() >= {"name", "fits", "drawback"}
    assert found["table"][0].keys() >= {"measure", "label", "source", "year", "stand_in", "values"}
    kinds = {"words": str, "findings": list, "notes": list, "near_misses": list}
    assert {name: type(found[name]) for name in kinds} == kinds

    none = details("rent_2br <= 100", "No city meets that.")
    assert (none["outcome"], none["cities"]) == ("no match", []) and none["near_misses"][0]["name"]
    assert details("compare Boise, ID | Reno, NV", "Boise, ID.")["outcome"] == "compare"
    assert Agent(Scripted(*BOISE)).ask("Is Boise sunny?").details["cities"][0]["name"] == "Boise, ID"


def test_the_table_and_its_builder(monkeypatch, capsys):
    from thinkact.cities.table import load_table

    table = load_table()
    boise, rent = next(row for row in table.rows if row["name"] == "Boise, ID"), table.measures["rent_2br"]
    assert rent.show(boise["rent_2br"]).startswith("$") and rent.label and rent.source and rent.year
    monkeypatch.setattr("sys.argv", ["builders", "--packages", "in", "--out", "out", "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module("thinkact.cities.builders", run_name="__main__")
    assert "--packages" in capsys.readouterr().out


def test_refine_and_reflexion():
    refined = thinkact.refine(
        "Say little.", model=Scripted("Hi."), critic=lambda draft: None if len(draft) < 5 else (0.5, "Long."),
        rounds=2, draft="Hello there.", dimensions=["brevity"], offline=True, checkpointer=InMemorySaver(),
        thread="t", verbose=True,
    )  # fmt: skip
    assert isinstance(refined, thinkact.Refinement) and refined.usage.keys() >= USAGE
    assert (refined.answer, refined.status, refined.thread, refined.sandbox) == ("Hi.", "answered", "t", None)
    first = refined.rounds[0]
    assert (first["answer"], first["feedback"], first["score"]) == ("Hello there.", "Long.", 0.5)
    assert [one["satisfied"] for one in refined.rounds] == [False, True]

    agent, store = Agent(Scripted(finish("4"), finish("40")), tools=[stock]), InMemoryStore()
    result = thinkact.reflexion(
        agent, "How many?", 2, evaluator=lambda run: run.answer == "40", reflector=Scripted("Count again."),
        store=store, verbose=True,
    )  # fmt: skip
    assert (result.answer, result.details["rounds"][0]["lesson"]) == ("40", "Count again.")
    assert store.search(("lessons", "local"))[0].value["lesson"] == "Count again."


def test_optimize(tmp_path):
    seen, model = [], Scripted("boat", "boat", "sailboat")
    search = thinkact.optimize(
        "Find a long word.", str.strip, len, "maximize", starts=["a"], model=model,
        rounds=5, proposals=1, patience=3, target=8, temperature=1, checkpoint=tmp_path, progress=seen.append,
    )  # fmt: skip
    assert isinstance(search, thinkact.Optimization) and seen[-1].best == "sailboat"
    assert (search.best, search.score, search.stopped) == ("sailboat", 8, "target")
    assert (search.best_by_round, search.skipped["repeated"]) == ([1, 4, 4, 8], 1)
    assert search.history[1].keys() >= {"round", "solution", "score"} and search.usage["model_calls"] == 3


def test_the_four_graphs(mock):
    from thinkact.graph import optimize, react, refine, reflexion

    play(mock, act("Search[trails]"), finish("240 miles."))
    ask = {"messages": [{"role": "user", "content": "How long is it?"}]}
    updates = list(react.graph.stream(ask, context={"task": "web", "max_steps": 8}, stream_mode="updates"))
    assert [name for one in updates for name in one] == [
        "start",
        "think",
        "act",
        "observe",
        "think",
        "finish",
    ]
    assert updates[1]["think"]["trajectory"][0]["content"] == "Search[trails]"
    assert updates[-1]["finish"]["answer"] == updates[-1]["finish"]["messages"][-1].text == "240 miles."

    play(mock, "Cheers.")
    graph, config = refine.graph.copy({"checkpointer": InMemorySaver()}), {"configurable": {"thread_id": "t"}}
    assert graph.invoke({"request": "Write a toast."}, config, context={"critic": "human"})["__interrupt__"]
    assert graph.invoke(Command(resume="approve"), config)["answer"] == "Cheers."

    play(mock, finish("Paris."), "Verdict: right")
    state = reflexion.graph.invoke({"question": "Where?"}, context={"task": "web", "trials": 1})
    assert (state["answer"], state["status"]) == ("Paris.", "answered")

    play(mock, "[3, 5]")
    state = optimize.graph.invoke({"problem": "linear", "size": 6}, context={"rounds": 1, "proposals": 1})
    assert (state["history"][-1]["solution"], state["stopped"]) == ([3, 5], "rounds")


def twice(problem):
    return replace(first := problem.ask(), answer=first.answer * 2)


def test_a_benchmark_and_a_method_of_ones_own(mock, monkeypatch, tmp_path):
    from thinkact.evaluate import BENCHMARKS
    from thinkact.evaluate.base import Benchmark, Item
    from thinkact.methods import METHODS

    benchmark = Benchmark(
        lambda path: [Item(path.read_text(), Task("Answer."), gold="haha")],
        lambda item, result: {"right": float(result.answer == item.gold)},
        ["right"],
    )
    monkeypatch.setattr("released.record.BENCHMARK", benchmark, raising=False)
    monkeypatch.setattr("released.record.twice", twice, raising=False)
    monkeypatch.setitem(BENCHMARKS, "laughs", "released.record:BENCHMARK")
    monkeypatch.setitem(METHODS, "twice", "released.record:twice")
    (tmp_path / "data.txt").write_text("Laugh.")
    play(mock, finish("ha"))
    assert (
        json.loads(run("eval", "laughs", "--data", "data.txt", "--method", "twice", "--json"))["score"] == 1
    )
