from langchain_core.language_models import GenericFakeChatModel
from rich.text import Text
from scripted import finish, thought

from thinkact import Agent


def test_on_a_terminal_the_thought_and_the_answer_grow_word_by_word(monkeypatch, capsys):
    for name, value in {
        "TTY_COMPATIBLE": "1",
        "TTY_INTERACTIVE": "1",
        "TERM": "xterm",
        "NO_COLOR": "1",
    }.items():
        monkeypatch.setenv(name, value)
    model = GenericFakeChatModel(messages=iter([f"{thought('I know this.')}\n{finish('It is Paris.')}"]))
    assert Agent(model, tools=[]).ask("Where?", verbose=True).answer == "It is Paris."
    out, err = capsys.readouterr()
    rows = [" ".join(row.split()) for row in Text.from_ansi(err.replace("\r", "\n")).plain.splitlines()]
    growing = ["Thought I", "Thought I know", "Answer It", "Answer It is", "Action Finish[It is Paris.]"]
    assert [row for row in dict.fromkeys(rows) if row in growing] == growing and out == ""
