"""`thinkact chat`: a conversation on one thread."""

import argparse
import sys
from typing import Any

from thinkact.cli.conversation import Conversation, add_agent_options, prompt_line
from thinkact.cli.output import print_result
from thinkact.errors import InputError
from thinkact.util.text import checked_question, printable


def register(commands: Any) -> None:
    parser = commands.add_parser("chat", help="ask, then follow up")
    add_agent_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from thinkact.store.threads import open_threads

    with open_threads() as threads:
        conversation = Conversation.from_arguments(threads, args)
        print(
            printable(f"Thread {conversation.name}. Type exit, or press Ctrl-D, to leave."), file=sys.stderr
        )
        while (line := prompt_line("\n> ")) is not None and line.lower().lstrip("/") not in ("exit", "quit"):
            try:
                if line:
                    print_result(conversation.ask(checked_question(line)), quiet=args.quiet)
            except InputError as error:
                print(printable(str(error)), file=sys.stderr)
