"""What `ask`, `chat` and `threads resume` share: the agent's options, and a run on a stored thread."""

import argparse
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thinkact.cli.arguments import positive
from thinkact.errors import ModelError
from thinkact.util.text import new_thread_id, printable

if TYPE_CHECKING:
    from thinkact import Agent, Result, Task
    from thinkact.store.threads import Threads

Options = dict[str, Any]

_LIMITS = {
    "max_steps": (int, "model calls for a question before a best answer is forced (default 20)"),
    "max_total_tokens": (int, "the same, in tokens"),
    "max_seconds": (float, "the same, in seconds"),
    "tool_timeout": (float, "seconds that one Action may take (default 60)"),
    "search_max_length": (int, "characters kept from one web search (default 1000)"),
    "context_window": (int, "the model's context window in tokens, if it is not known"),
}


def add_agent_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="NAME", help="local (default), bedrock, openai:NAME, ...")
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("--task", choices=["city", "web", "wikipedia"], help="default: city")
    subject.add_argument("--corpus", metavar="PATH", type=Path, help="answer from a folder of your own files")
    parser.add_argument("--thread", metavar="NAME", help="start or continue the conversation of this name")
    parser.add_argument("--instructions", metavar="FILE", type=Path, help="text to add to the prompt")
    parser.add_argument("--approve", metavar="TOOL", action="append", help="ask before it runs")
    parser.add_argument(
        "--offline", action=argparse.BooleanOptionalAction, help="let no tool go to the network"
    )
    parser.add_argument("--quiet", action="store_true", help="do not show the steps")
    limits = parser.add_argument_group("limits")
    for name, (kind, meaning) in _LIMITS.items():
        limits.add_argument(f"--{name.replace('_', '-')}", metavar="N", type=positive(kind), help=meaning)
    limits.add_argument(
        "--summarize", action="store_true", default=None, help="summarise steps that no longer fit"
    )


def agent_options(args: argparse.Namespace, earlier: Options | None = None) -> Options:
    """The options as JSON, to be stored with the thread. Those that are not given stay as they were."""
    from thinkact.util.environment import default_model
    from thinkact.util.records import read_text

    given = {name: getattr(args, name) for name in (*_LIMITS, "model", "task", "offline", "summarize")}
    given["approve"] = args.approve and [name.strip() for names in args.approve for name in names.split(",")]
    given["corpus"] = args.corpus and str(args.corpus.resolve())
    given["instructions"] = args.instructions and read_text(args.instructions).strip()
    options = {"model": default_model(), **(earlier or {})}
    if args.task or args.corpus:  # other tools
        options = {name: value for name, value in options.items() if name not in ("corpus", "approve")}
    return options | {name: value for name, value in given.items() if value is not None}


def task_of(options: Options) -> "Task":
    from thinkact.tasks import named_task
    from thinkact.util.environment import is_offline

    if "corpus" in options:
        from thinkact.tasks.wikipedia import corpus_task

        return corpus_task(Path(options["corpus"]))
    offline = options.get("offline") or is_offline()
    return named_task(options.get("task", "city"), options.get("search_max_length", 1000), offline)


def agent_keywords(options: Options) -> Options:
    return {name: value for name, value in options.items() if name not in ("model", "task", "corpus")}


def build_agent(options: Options, **keywords: Any) -> "Agent":
    from thinkact import Agent
    from thinkact.models import load_model

    # As an object, the model also takes over a run that began on another.
    return Agent(
        load_model(options.get("model")), task=task_of(options), **agent_keywords(options), **keywords
    )


class Conversation:
    def __init__(self, threads: "Threads", name: str, options: Options, verbose: bool) -> None:
        self._threads, self.name, self._options, self._verbose = threads, name, options, verbose
        self._agent = build_agent(options, checkpointer=threads.checkpointer)

    @classmethod
    def from_arguments(cls, threads: "Threads", args: argparse.Namespace) -> "Conversation":
        name = new_thread_id() if args.thread is None else args.thread
        options = agent_options(args, threads.options(name) if name in threads else None)
        return cls(threads, name, options, verbose=not args.quiet)

    def ask(self, question: str) -> "Result":
        return self._to_the_end(question)

    def resume(self) -> "Result":
        return self._to_the_end(None)

    def _to_the_end(self, question: str | None) -> "Result":
        way_back = f"To go on from here: thinkact threads resume {shlex.quote(self.name)}"
        with self._threads.running(self.name, question, self._options) as thread:
            try:
                if question:
                    # The agent has both as objects. A server that goes on with the run needs their names.
                    names = {key: self._options[key] for key in ("model", "task") if key in self._options}
                    result = self._agent.ask(question, thread=thread, context=names, verbose=self._verbose)
                else:
                    result = self._agent.resume(thread, verbose=self._verbose)
                while result.status == "paused" and (decision := _decide(result.details["pending"])):
                    result = self._agent.resume(thread, decision, verbose=self._verbose)
            except ModelError as error:
                raise ModelError(f"{error} {way_back}") from error
            except KeyboardInterrupt:
                print(f"\nStopped. {way_back}", file=sys.stderr)
                raise
        if result.status == "paused":
            print(f"\n{way_back}", file=sys.stderr)
        return replace(result, thread=self.name)


def prompt_line(prompt: str) -> str | None:
    """A line from the person, or None at the end of input. The prompt stays out of standard output."""
    print(printable(prompt), end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return line.strip() if line else None


def _decide(pending: dict[str, str]) -> Any:
    question = f"Run {pending['name']}[{pending['argument']}]? [y]es, [n]o or [e]dit: "
    while (reply := prompt_line(question)) is not None:
        match reply.lower():
            case "y" | "yes" | "a" | "approve":
                return "approve"
            case "n" | "no" | "r" | "reject":
                return "reject"
            case "e" | "edit" if argument := prompt_line("New argument: "):
                return {"edit": argument}
    return None
