"""Finds the steps in a reply, among prose, fences and drafts."""

import re
from collections.abc import Iterator

from thinkact.errors import ParseError
from thinkact.parse.actions import FORM, NAME, from_call, from_parts, is_name
from thinkact.parse.loose_json import OBJECT_START, Reader
from thinkact.parse.objects import steps_in
from thinkact.steps import FINISH, Step

_DRAFT_TAG = r"(?:think|thinking|reasoning|scratchpad|analysis)>"
_LABEL = r"thought|action[ _]input|action|observation|final[ _]answer"
_MARK = re.compile(
    rf"(?P<draft><{_DRAFT_TAG})|(?P<draft_end></{_DRAFT_TAG})"
    r"|(?P<observation><(?:observation|tool_response|tool_result|function_results)>)"
    rf"|(?P<object>{OBJECT_START})"
    rf"|^[ \t>#*-]{{0,12}}+(?:\d\d?\. )?\**+(?P<label>{_LABEL}) ?\d*+\**+ ?:(?:\*\*)?"
    rf"|^[ \t`*]{{0,12}}+(?P<call>{NAME})\[",
    re.IGNORECASE | re.MULTILINE,
)
_DRAFT_END = re.compile(f"</{_DRAFT_TAG}", re.IGNORECASE)
_OPENING = r"\s*+(?:```\w*+\s*+)?"
_CALL_START = re.compile(rf"{_OPENING}[`*]*+(?P<name>{NAME}) ?\[")
_STEP_START = re.compile(rf"""{_OPENING}[\[{{\s]++["']?(?:type|action)["']?\s*+:""", re.IGNORECASE)
_INPUT_LABEL = re.compile(r"\s*+[*-]*+ ?action[ _]input ?\d*+\**+:(?:\*\*)?", re.IGNORECASE)
_NEXT_LABEL = re.compile(rf"^[#* ]{{0,6}}(?:{_LABEL}|question) ?\d*+\**+:", re.IGNORECASE | re.MULTILINE)
_LINE_END = re.compile(r"[`*.]*+[ \t\r]*+(?:$|<)", re.MULTILINE)
_SENTENCE_BEFORE = re.compile(r"[^\W\d] [`(]?\Z")
_SENTENCE_AFTER = re.compile(r"[`)]?,? +[a-z]+ ")
_BRACKET = re.compile(r"[\[\]]")


class Scanner:
    """Reads each part of the reply once, from left to right."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def scan(self) -> list[Step | ParseError]:
        """Every step, and every fault in its place: one after the last step that counts does no harm."""
        found: list[Step | ParseError] = []
        while mark := _MARK.search(self.text, self.at):
            self.at = mark.end()
            if mark["draft_end"]:  # Some chat templates write the opening tag themselves.
                found.clear()
                continue
            try:
                for step in self._read(mark):
                    found.append(step)
            except ParseError as fault:
                found.append(fault.with_traceback(None))
        return found

    def _read(self, mark: re.Match[str]) -> Iterator[Step]:
        label = (mark["label"] or "").lower()
        if mark["draft"]:
            end = _DRAFT_END.search(self.text, self.at)
            self.at = end.end() if end else len(self.text)
            if not end:
                raise ParseError(f"The reply ends inside {mark[0]}. If it was cut off, write a shorter one.")
        elif mark["object"]:
            yield from self._object(mark.start())
        elif mark["observation"] or label == "observation":
            yield {"type": "Observation", "content": ""}
        elif mark["call"]:
            yield from self._bare_call(mark)
        elif _STEP_START.match(self.text, self.at):
            return  # The label is only a heading.
        elif label == "thought":
            if thought := self._until(_MARK).removesuffix("json").strip("`[ \r\n"):
                yield {"type": "Thought", "content": thought}
        elif label == "action":
            yield self._action()
        elif label.startswith("final"):
            yield self._final_answer()

    def _object(self, start: int) -> Iterator[Step]:
        reader = Reader(self.text, start)
        try:
            value = reader.value()
        finally:
            self.at = max(self.at, reader.at)
        before = self.text[max(start - 3, 0) : start]
        if not (_SENTENCE_BEFORE.search(before) or _SENTENCE_AFTER.match(self.text, self.at)):
            yield from steps_in(value)

    def _bare_call(self, mark: re.Match[str]) -> Iterator[Step]:
        # `rents[0]` on a line of code is no Action.
        if mark["call"][0].isupper() or mark.start() == 0:
            yield self._call(mark.start("call"))

    def _call(self, start: int) -> Step:
        """With no quotes around it, a call ends where its brackets pair up, at the end of a line."""
        depth, lowest, end, limit = 0, 1, 0, len(self.text)
        for bracket in _BRACKET.finditer(self.text, start):
            if bracket.start() >= limit:
                break
            depth += 1 if bracket[0] == "[" else -1
            if depth < lowest:
                if not end and (following := _MARK.search(self.text, bracket.end())):
                    limit = following.start()
                lowest, end = depth, bracket.end()
        self.at = end or limit
        if not end or not _LINE_END.match(self.text, end):
            raise ParseError(f"The Action was cut off, or its line goes on after it. {FORM}")
        return from_call(self.text[start:end])

    def _action(self) -> Step:
        if call := _CALL_START.match(self.text, self.at):
            return self._call(call.start("name"))
        name = self._until(_MARK).strip("`* \r\n")
        if not is_name(name) or not (label := _INPUT_LABEL.match(self.text, self.at)):
            return from_call(name)
        self.at = label.end()
        argument = self._until(_NEXT_LABEL)
        if argument.count("{") > argument.count("}"):
            raise ParseError("The Action's input was cut off. Write a shorter one.")
        quoted = re.fullmatch(r'"([^"]*)"', argument)
        return from_parts(name, quoted[1] if quoted else argument)

    def _final_answer(self) -> Step:
        call = _CALL_START.match(self.text, self.at)
        if call and call["name"].title() == FINISH:
            return self._call(call.start("name"))
        return from_parts(FINISH, self._until(_NEXT_LABEL))

    def _until(self, pattern: re.Pattern[str]) -> str:
        start, end = self.at, pattern.search(self.text, self.at)
        self.at = end.start() if end else len(self.text)
        return self.text[start : self.at].strip()
