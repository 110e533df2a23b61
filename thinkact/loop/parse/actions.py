"""Reads an Action from the ways that models write one."""

import json
import re
from typing import Any

from thinkact.core.steps import FINISH, Step, action
from thinkact.errors import ParseError
from thinkact.loop.parse.loose_json import unescape

NAME = r"[^\W\d][\w.-]{0,127}+"
FORM = "An Action is Name[argument], with nothing before or after it."

_CALL = re.compile(
    rf"(?:Action ?\d*: *)?[`*]*+(?P<name>(?i:final answer)|{NAME})[*]*+"
    r"(?::? *+\[(?P<square>.*)\]|\((?P<round>.*)\))[`*.;]{0,4}",
    re.DOTALL,
)
_ONE_STRING = re.compile(r"""(?:(?:query|input|answer) ?= ?)?(["'])((?:(?!\1)[^\\]|\\.)*+)\1""", re.DOTALL)
# The last bracket belongs to something else: a second Action, or a citation in an unclosed answer.
_LEFT_OPEN = re.compile(r"""\[(?! )[^\[\]()'"`\\\n]{1,80}+\Z""")
_NEXT_OPENED = re.compile(r"(?:\A|\w\w ?)\[[^\[\]()]++\Z")


def is_finish_name(text: str) -> bool:
    return bool(re.fullmatch(r"finish|final[ _]?answer", text, re.IGNORECASE))


def is_name(text: str) -> bool:
    return bool(re.fullmatch(NAME, text) or is_finish_name(text))


def from_call(text: str) -> Step:
    """From `Name[argument]` or `Name(argument)`."""
    call = _CALL.fullmatch(text.strip())
    if not call:
        raise ParseError(f"{text.strip()[:60]!r} is not a whole Action. {FORM}")
    if call["round"] is not None:
        return from_parts(call["name"], _from_parentheses(call["round"].strip()))
    step = from_parts(call["name"], call["square"])
    if _ends_with_another_bracket(step):
        raise ParseError(f"The Action's brackets do not pair up. {FORM} Give each Action its own step.")
    return step


def from_parts(name: Any, argument: Any) -> Step:
    """From a name and an argument, which may be any JSON value."""
    if not isinstance(name, str) or not is_name(name := name.strip()):
        raise ParseError(f"The Action has no tool's name. {FORM}")
    if isinstance(argument, dict) and list(argument) in (["query"], ["input"], ["answer"]):
        (only,) = argument.values()
        argument = only if isinstance(only, str) else argument
    if not isinstance(argument, str):
        argument = "" if argument is None else json.dumps(argument, ensure_ascii=False)
    if is_finish_name(name):
        if not argument.strip():
            raise ParseError("Finish has no answer. Write it between the brackets.")
        return action(FINISH, argument)
    if not argument.strip():
        raise ParseError(f"{name} has no argument. Give one, or write {name}[{{}}] if the tool takes none.")
    return action(name, argument.strip())


def _from_parentheses(inside: str) -> str:
    if string := _ONE_STRING.fullmatch(inside):
        return unescape(string[2])
    if re.match(r"""["']|\w+ ?=|[^()]*+\)""", inside):
        raise ParseError(f"{FORM} Several arguments go between the brackets as one JSON object.")
    return inside


def _ends_with_another_bracket(step: Step) -> bool:
    argument = step["argument"]
    if _LEFT_OPEN.search(argument) and argument.count("[") > argument.count("]"):
        return True
    depth = 0
    for bracket in re.finditer(r"[\[\]]", argument):
        depth += 1 if bracket[0] == "[" else -1
        if depth < 0:
            return bool(_NEXT_OPENED.search(argument[bracket.end() :]))
    return False
