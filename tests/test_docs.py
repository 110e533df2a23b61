"""The docs' Python examples run, their commands parse, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from mocks import openai_server
from scripted import act, finish

from thinkact.cli.main import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
        )
    ]


def reply(request):
    wants_to_send = "send[message]" in request.prompt and "Sent." not in request.prompt
    return act("send[Lunch is at noon.]") if wants_to_send else finish("1825")


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, monkeypatch, tmp_path):
    if "get_sync_client" in code:
        pytest.skip("needs a server; the server's tests make the same calls")
    monkeypatch.setenv("THINKACT_MODEL", "openai:mock")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook" / "travel.md").write_text("The team lead approves travel.")
    slug = lambda text: "-".join(str.lower(text).split())  # noqa: E731 (the draft that a page's tests are for)
    with openai_server(reply):
        exec(compile(code.replace('"bedrock"', '"openai:mock"'), "<docs>", "exec"), {"slug": slug})


@pytest.mark.parametrize(
    "code", [block for block in blocks("sh") if re.search(r"thinkact \w", block.values[0])]
)
def test_commands_parse(code):
    for line in re.findall(r"(?:^|\s)thinkact (\w.*)", code.replace("\\\n", " ")):
        words = shlex.split(line, comments=True)
        words = words[: next((i for i, word in enumerate(words) if word in (">", "|", "&&")), None)]
        assert callable(build_parser().parse_args(words).run)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`(?!\])", "", page.read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
