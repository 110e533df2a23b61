"""The grammar of a valid reply, in llama.cpp's GBNF, for models that can be held to one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

THOUGHT_LENGTH = 240


@dataclass(frozen=True)
class Move:
    """An Action that the model may write."""

    name: str
    choices: Sequence[str] = ()
    """The only arguments allowed. With none, the argument is `opening` and then free text."""
    opening: str = ""
    length: int = 600
    """The most characters of free text."""


def reply_grammar(moves: Sequence[Move], thoughts: str) -> str:
    """One Action out of `moves`, with a Thought before it "always", "sometimes" or "never"."""
    root = {"always": "thought action", "sometimes": "thought? action", "never": "action"}[thoughts]
    thought, action = (_literal(f'{{"type": "{kind}", "content": "') for kind in ("Thought", "Action"))
    return "\n".join(
        [
            f"root ::= {root}",
            rf'thought ::= {thought} {_free_text(THOUGHT_LENGTH)} "\"}}\n"',
            rf'action ::= {action} ({" | ".join(map(_move, moves))}) "]\"}}"',
            r'first ::= [^"\\\x00-\x20\]] | "\\\""',
            r'char ::= [^"\\\x00-\x1f] | "\\" ["\\n]',
        ]
    )


def _move(move: Move) -> str:
    if move.choices:
        return " | ".join(_json_text(f"{move.name}[{choice}") for choice in move.choices)
    return f"{_json_text(f'{move.name}[{move.opening}')} {_free_text(move.length, begun=bool(move.opening))}"


def _free_text(length: int, begun: bool = False) -> str:
    # llama.cpp refuses a repetition of about 2,000 or more.
    return f"{'char' if begun else 'first'} char{f'{{0,{length - 1}}}' if length <= 1000 else '*'}"


def _json_text(text: str) -> str:
    """A rule for the text as it stands inside a JSON string."""
    return _literal(json.dumps(text, ensure_ascii=False)[1:-1])


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
