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
            rf'thought ::= {thought} first char{{0,{THOUGHT_LENGTH - 1}}} "\"}}\n"',
            rf'action ::= {action} ({" | ".join(map(_move, moves))}) "]\"}}"',
            r'first ::= [^"\\\x00-\x20\[\]] | "\\\"" | pair',
            r'plain ::= [^"\\\x00-\x1f\[\]] | "\\" ["\\n]',
            r'pair ::= "[" plain{0,120} "]"',
            r'char ::= plain | "[" | "]"',
            r"paired ::= plain | pair",
        ]
    )


def _move(move: Move) -> str:
    if move.choices:
        return " | ".join(_json_text(f"{move.name}[{choice}") for choice in move.choices)
    start = _json_text(f"{move.name}[{move.opening}")
    if move.length > 1000:  # Such as code. llama.cpp refuses to count to 2,000.
        return f"{start} {'char' if move.opening else 'first'} char*"
    # With brackets in pairs, the model cannot close its Action and then run on.
    return f"{start} {'paired' if move.opening else 'first'} paired{{0,{move.length - 1}}}"


def _json_text(text: str) -> str:
    """A rule for the text as it stands inside a JSON string."""
    return _literal(json.dumps(text, ensure_ascii=False)[1:-1])


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
