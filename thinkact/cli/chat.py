"""`thinkact chat`: a conversation on one thread."""

import argparse
import sys
import uuid
from typing import Any

from thinkact.cli.conversation import Conversation, add_agent_options, agent_options, prompt_line
from thinkact.cli.output import print_result
from thinkact.errors import InputError
from thinkact.text import checked_question, printable


def register(commands: Any) -> None:
    parser = commands.add_parser("chat", help="ask, then follow up")
    add_agent_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from thinkact.threads import open_threads

    name = uuid.uuid4().hex[:8] if args.thread is None else args.thread
    with open_threads() as threads:
        conversation = Conversation(threads, name, agent_options(args), verbose=not args.quiet)
        print(printable(f"Thread {name}. Type exit, or press Ctrl-D, to leave."), file=sys.stderr)
        while (line := prompt_line("\n> ")) is not None and line.lower().lstrip("/") not in ("exit", "quit"):
            try:
                if line:
                    print_result(conversation.ask(checked_question(line)), quiet=args.quiet)
            except InputError as error:
                print(printable(str(error)), file=sys.stderr)
