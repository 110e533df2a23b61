"""Has a release store data of each kind, on a mock model, and describe its own interface.

    git worktree add ../release d33a33e
    PYTHONPATH=../release python tests/released/record.py

It writes data.tar.xz and interface.json, which the tests beside it hold today's code to. They are made once:
a later release adds files of its own.
"""

import argparse
import inspect
import io
import json
import os
import shutil
import sys
import tarfile
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from langgraph_sdk import get_sync_client

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))
from mocks import Failure, openai_server  # noqa: E402
from scripted import act, finish, thought  # noqa: E402
from served import THINKACT, running  # noqa: E402

import thinkact  # noqa: E402
from thinkact.cli import main as cli  # noqa: E402

TOKENS = {"ann": "a" * 20, "bob": "b" * 20}
WITH_TOKENS = {"THINKACT_TOKENS": ",".join(f"{name}:{token}" for name, token in TOKENS.items())}
SERVED = {
    name: f"00000000-0000-4000-8000-00000000000{number}"
    for number, name in enumerate(["city", "web", "paused", "failed", "deleted", "anns", "refine", "killed"])
}
"""The ids of the server's threads."""
WEB = {"task": "web"}
BOISE = [act("Cities[city in Boise, ID; rent_2br <= 3000; high sunshine]"), finish("Boise, ID suits you.")]
EVAL = ["eval", "qa", "--data", "questions.csv", "--out", "runs", "--concurrency", "1", "--json"]
LINEAR = ["optimize", "linear", "--size", "8", "--proposals", "1", "--json"]
AIR = (
    '"CBSA","CBSA Code","Year","Days with AQI","Unhealthy for Sensitive Groups Days","Unhealthy Days",'
    '"Very Unhealthy Days","Hazardous Days","Median AQI"\n'
    '"Denver-Aurora-Lakewood, CO","19740",2025,365,20,3,1,0,77\n'  # made up
)


def play(mock, *replies):
    """Has the mock give these next."""
    mock.replies, mock.requests = replies, []


def search_words(rounds):
    return thinkact.optimize(
        "Find a long word.", str.strip, len, "maximize", starts=["a"], rounds=rounds, proposals=1,
        checkpoint="words",
    )  # fmt: skip


def interface():
    """Names alone: the tests drive what stands behind them."""
    from thinkact.evaluate import BENCHMARKS
    from thinkact.graph import optimize, react, refine, reflexion
    from thinkact.methods import METHODS

    found = {"names": thinkact.__all__, "BENCHMARKS": list(BENCHMARKS), "METHODS": list(METHODS)}
    methods = ["ask", "aask", "stream", "astream", "resume", "aresume"]
    public = {name: getattr(thinkact, name) for name in thinkact.__all__ if not name.endswith("Error")}
    for name, function in (public | {f"Agent.{m}": getattr(thinkact.Agent, m) for m in methods}).items():
        found[f"{name}()"] = [
            f"{place}: {one.name}" if one.kind is one.POSITIONAL_OR_KEYWORD else one.name
            for place, one in enumerate(inspect.signature(function).parameters.values())
            if one.name not in ("moves", "guided")  # documented as internal
        ]
    for module in (react, refine, reflexion, optimize):
        name, graph = module.__name__, module.graph
        found[f"{name} nodes"] = list(graph.nodes)
        found[f"{name} state"] = list(graph.builder.channels)
        found[f"{name} input"] = list(graph.get_input_jsonschema()["properties"])
        found[f"{name} output"] = list(graph.output_channels)
        found[f"{name} context"] = list(graph.get_context_jsonschema()["properties"])
    return found | dict(flags_of(cli.build_parser()))


def flags_of(parser):
    flags = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            yield from (entry for command in action.choices.values() for entry in flags_of(command))
        else:
            flags += [flag for flag in action.option_strings if flag not in ("-h", "--help")]
            flags += [f"{action.dest}={choice}" for choice in action.choices or ()]
    yield parser.prog, flags


def run(*words, typed="", exit_code=0):
    """The command's output. Its input is `typed`."""
    with redirect_stdout(io.StringIO()) as output, patch("sys.stdin", io.StringIO(typed)):
        assert cli.main([str(word) for word in words]) == exit_code
    return output.getvalue()


def store_threads(mock):
    def ask(thread, question, replies, *options, exit_code=0):
        play(mock, *replies)
        run("ask", question, "--thread", thread, *options, exit_code=exit_code)

    web, search = ["--task", "web", "--max-steps", "7"], f"{thought('Look it up.')}\n{act('Search[trails]')}"
    ask("city", "Is Boise sunny? My rent is at most $3,000.", BOISE)
    ask("día de campo", "Which trail is longest?", [search, finish("The Katy Trail.")], *web)
    ask("día de campo", "And in Ohio?", [finish("The Buckeye Trail.")])
    ask("paused", "May I search?", [search], *web, "--approve", "Search")
    ask("unfinished", "First?", [finish("One.")], *web)
    ask("unfinished", "Second?", [search, Failure(401)], exit_code=1)
    names = ["city", "día de campo", "paused", "unfinished"]
    return {
        "list": json.loads(run("threads", "list", "--json")),
        "threads": {name: json.loads(run("threads", "export", name)) for name in names},
    }


def store_conversations(mock, home):
    def ask(name, question, replies, context, graph="agent", key="question"):
        play(mock, *replies)
        metadata = {"from": "page", "title": question}
        client.threads.create(thread_id=SERVED[name], metadata=metadata, if_exists="do_nothing")
        client.runs.wait(SERVED[name], graph, input={key: question}, context=context, raise_error=False)
        states[name] = client.threads.get_state(SERVED[name])["values"]

    states, serve = {}, [*THINKACT, "serve"]
    with running(serve, home, **mock.env) as url, get_sync_client(url=url) as client:
        ask("city", "Is Boise sunny? My rent is at most $3,000.", BOISE, {})
        ask("web", "Which river is longest?", [act("Search[rivers]"), finish("The Missouri.")], WEB)
        ask("web", "And in Texas?", [finish("The Rio Grande.")], WEB)
        ask("paused", "May I search?", [act("Search[lakes]")], WEB | {"approve": ["Search"]})
        ask("failed", "Which lake is deepest?", [act("Search[lakes]"), Failure(401)], WEB)
        ask("refine", "Write a toast.", ["Cheers."], {"critic": "human"}, "refine", "request")
        ask("deleted", "Forget the zeppelin.", [finish("The zeppelin is forgotten.")], WEB)
        client.threads.delete(SERVED["deleted"])
        client.assistants.create("agent", context=WEB | {"instructions": "Be brief."}, name="brief")
    headers = {"Authorization": f"Bearer {TOKENS['ann']}"}
    with running(serve, home, **mock.env, **WITH_TOKENS) as url:
        client = get_sync_client(url=url, headers=headers)
        ask("anns", "Which peak is highest?", [finish("Denali.")], WEB)
        play(mock, finish("Whitney."), "Verdict: wrong", "Alaska is a state too.")
        client.runs.wait(None, "reflexion", input={"question": "Which peak?"}, context=WEB | {"trials": 1})

    # A kill could leave a thread in the list, but lose its checkpoints. Putting the old ones back does that.
    files = home / "server/.langgraph_api"
    checkpoints = {path: path.read_bytes() for path in files.glob(".langgraph_checkpoint.*")}
    with running(serve, home, **mock.env) as url, get_sync_client(url=url) as client:
        ask("killed", "Which desert is driest?", [finish("The Mojave.")], WEB)
    for path, content in checkpoints.items():
        path.write_bytes(content)
    del states["deleted"]
    return {"conversations": states}


def store_the_rest(mock):
    play(mock, finish("Sydney."), "Verdict: wrong", "The largest city need not be the capital.")
    run("ask", "What is the capital of Australia?", "--task", "web", "--trials", "1")

    Path("questions.csv").write_text(
        "question,answer\nWhat is 2 + 2?,4\nWhat is 3 + 3?,6\nWhat is 4 + 4?,8\n"
    )
    play(mock, finish("4"), finish("7"))
    evaluation = json.loads(run(*EVAL, "--limit", "2"))

    play(mock, "[3, 5]", "[4, 6]")
    line = json.loads(run(*LINEAR, "--rounds", "2", "--checkpoint", "line"))
    play(mock, "[7, 9]", Failure(401))
    run(*LINEAR, "--rounds", "2", "--seed", "1", exit_code=1)  # kept in the data folder until it ends
    play(mock, "boat")
    search_words(rounds=1)

    Path("saved").mkdir()
    Path("saved/annual_aqi_by_cbsa_2025.csv").write_text(AIR)
    run("cities", "refresh", "--from", "saved")
    return {"lessons": json.loads(run("lessons", "--json")), "evaluation": evaluation, "line": line}


def pack(folder):
    def anonymous(entry):
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    shutil.rmtree(folder / "home/locks")
    for pattern in ("*.lock", "lock", "*.log", "output.txt", "report.html"):
        for path in folder.rglob(pattern):
            path.unlink()
    paths = [str(path).encode() for path in (folder, sys.prefix, Path(thinkact.__file__).parent, HERE)]
    with tarfile.open(HERE / "data.tar.xz", "w:xz") as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            assert not any(machine in path.read_bytes() for machine in paths), f"{path} names this machine"
            archive.add(path, str(path.relative_to(folder)), filter=anonymous)


def main():
    os.environ["PYTHONPATH"] = str(Path(thinkact.__file__).resolve().parents[1])
    lines = [f"  {json.dumps(name)}: {json.dumps(items)}" for name, items in interface().items()]
    (HERE / "interface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    with tempfile.TemporaryDirectory() as name, chdir(name), openai_server() as mock:
        folder = Path(name)
        os.environ.update(THINKACT_HOME="home", THINKACT_MODEL="openai:mock", THINKACT_OFFLINE="1")
        shown = store_threads(mock) | store_the_rest(mock) | store_conversations(mock, folder / "home")
        Path("shown.json").write_text(json.dumps(shown))  # what the release itself showed of the data
        pack(folder)


if __name__ == "__main__":
    main()
