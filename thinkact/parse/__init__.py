"""A model's reply → its steps. What cannot be read with confidence is an error, never a guess."""

from thinkact.errors import ParseError
from thinkact.parse.scan import Scanner
from thinkact.steps import Step, is_finish

__all__ = ["parse_reply"]


def parse_reply(text: str, *, several_actions: bool = False) -> list[Step]:
    """The reply's Thoughts and its first Action, or with `several_actions` all that can run together.

    Raises `ParseError`, with a message written for the model.
    """
    steps: list[Step] = []
    acted = False
    for step in Scanner(text.lstrip("\ufeff \t\r\n")).scan():
        if isinstance(step, ParseError):
            if acted:
                break
            raise step
        if step["type"] == "Observation" and not steps:
            raise ParseError("Observations come from the tools. Write only a Thought and an Action.")
        # Whatever follows a made-up Observation rests on it, as does an answer given before the results.
        if step["type"] == "Observation" or (acted and is_finish(step)):
            break
        steps.append(step)
        acted |= step["type"] == "Action"
        if is_finish(step) or (acted and not several_actions):
            break
    if not steps:
        raise ParseError('The reply holds no step, such as {"type": "Action", "content": "Finish[answer]"}.')
    return steps
