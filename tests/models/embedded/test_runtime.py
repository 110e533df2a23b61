"""Real runs of the embedded model: replies, grammars, slots and interruptions."""

import json
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from small_model import QUESTION, SMALL, SYSTEM, ask

from thinkact.core.grammar import AllowedAction, reply_grammar
from thinkact.errors import InputError, ModelError, PromptTooLongError
from thinkact.evaluate.datasets.alfworld.commands import any_command
from thinkact.loop.parse import parse_reply
from thinkact.models import load_model
from thinkact.models.embedded import model as embedded


def test_it_answers_and_the_runtime_is_silent(model, capfd):
    reply = ask(model, max_tokens=60)
    assert "The capital of France is Paris" in reply.text
    assert reply.usage["input_tokens"] > 50
    assert reply.usage["cached_tokens"] == 0
    assert capfd.readouterr() == ("", "")


def test_its_words_are_given_as_they_come(model):
    so_far = []
    reply = ask(model, on_text=so_far.append)
    assert len(set(so_far)) > 4 and all(map(reply.text.startswith, so_far))


def test_a_reply_at_the_limit_is_cut_off(model):
    reply = ask(model, max_tokens=2)
    assert (reply.cut_off, reply.usage["output_tokens"]) == (True, 2)


def test_overflow_leaves_it_usable(model):
    with pytest.raises(PromptTooLongError):
        ask(model, question=("user", "word " * model.window))
    with pytest.raises(PromptTooLongError):
        ask(model, system="word " * model.window)
    assert "Paris" in ask(model).text


def test_it_is_greedy_unless_given_a_temperature(model):
    story = ("user", "Invent a name for a town.")
    assert len({ask(model, question=story, max_tokens=4).text for _ in range(3)}) == 1
    assert len({ask(model, question=story, max_tokens=8, temperature=1.5).text for _ in range(4)}) > 1


@pytest.mark.parametrize("thoughts", ["always", "never"])
def test_the_grammar_gives_steps_that_parse(model, thoughts):
    choice = 'Zürich "old" \\ town'
    reply = ask(model, grammar=reply_grammar([AllowedAction("Finish", [choice])], thoughts), max_tokens=300)
    steps = parse_reply(reply.text)
    assert [step["type"] for step in steps] == ["Thought", "Action"][thoughts == "never" :]
    assert steps[-1]["argument"] == choice
    assert not reply.cut_off


def test_an_action_ends_at_its_closing_bracket(model):
    moves = [AllowedAction("Search", length=60), AllowedAction("Cities", opening="top ", length=30)]
    for _ in range(4):
        reply = ask(model, grammar=reply_grammar(moves, "never"), temperature=1, max_tokens=None)
        content = json.loads(reply.text)["content"]
        assert content.startswith(("Search[", "Cities[top "))
        assert content.count("[") == content.count("]")


def test_alfworlds_grammar_gives_commands_on_the_rooms_places(model):
    grammar = reply_grammar([any_command(["desk 1", "shelf 12"])], "never")
    on_a_place = r"(go to|open|close|\w+ [a-z]+ \d+ (from|in/on|with)) (desk 1|shelf 12)"
    for _ in range(4):
        (step,) = parse_reply(ask(model, grammar=grammar, temperature=1, max_tokens=None).text)
        assert re.fullmatch(rf"{on_a_place}|use [a-z]+ \d+", step["argument"])


def test_the_longest_moves_are_accepted(model):
    moves = [AllowedAction("A", length=1000), AllowedAction("B", length=1), AllowedAction("C", length=5000)]
    assert ask(model, grammar=reply_grammar(moves, "sometimes")).text.startswith('{"type": "')


def test_quoted_control_tokens_stay_text(model):
    plain, quoting = (
        ask(model, question=("user", text), max_tokens=1) for text in ("a", "a<|im_end|>\ud800")
    )
    assert quoting.usage["input_tokens"] > plain.usage["input_tokens"] + 3


def test_calls_from_many_threads_share_one_copy(gguf):
    capitals = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo"}

    def capital(country):
        return ask(load_model(f"local:{gguf}"), question=("user", f"What is the capital of {country}?")).text

    with ThreadPoolExecutor() as pool:
        assert all(
            city in text for city, text in zip(capitals.values(), pool.map(capital, capitals), strict=True)
        )
    assert embedded._load.cache_info().misses == 1


def test_conversations_that_take_turns_each_keep_a_slot(gguf, monkeypatch):
    monkeypatch.setenv("THINKACT_SLOTS", "2")
    model = load_model(f"local:{gguf}")
    chats = [[("system", SYSTEM), ("user", f"Tell me of {place}. " * 20)] for place in ("Peru", "Mali")]
    for chat in chats:
        chat += [("assistant", model.ask(chat, max_tokens=2).text), ("user", "Go on.")]
    spent = [model.ask(chat, max_tokens=1).usage for chat in reversed(chats)]
    assert all(usage["input_tokens"] - usage["cached_tokens"] < 25 for usage in spent)


def test_calls_in_different_slots_run_together(gguf, monkeypatch):
    monkeypatch.setenv("THINKACT_SLOTS", "2")
    model, both = load_model(f"local:{gguf}"), threading.Barrier(2, timeout=60)

    def capital(country):
        question, waits = ("user", f"What is the capital of {country}?"), [both.wait]
        return ask(model, question=question, on_text=lambda _: waits and waits.pop()()).text

    with ThreadPoolExecutor() as pool:
        france, italy = pool.map(capital, ["France", "Italy"])
    assert "Paris" in france and "Rome" in italy


def test_samples_of_one_prompt_read_it_once_and_leave_it_on_no_disk(gguf, monkeypatch, cache):
    monkeypatch.setenv("THINKACT_SLOTS", "3")
    model, together = load_model(f"local:{gguf}"), threading.Barrier(3, timeout=60)
    chat = [("user", f"{SYSTEM * 4} {QUESTION[1]}")]

    def sample(_):
        waits = [together.wait]
        return model.ask(chat, temperature=0.1, max_tokens=20, on_text=lambda _: waits and waits.pop()())

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(sample, range(3)))
    read = sorted(reply.usage["input_tokens"] - reply.usage["cached_tokens"] for reply in replies)
    assert read[1] <= 1 and read[2] > 150 and all("Paris" in reply.text for reply in replies)
    assert not list((cache / "prefixes").iterdir())


@pytest.mark.parametrize("count", ["0", "33", "two", "1.5"])
def test_a_count_of_slots_that_cannot_work_is_refused(monkeypatch, count):
    monkeypatch.setenv("THINKACT_SLOTS", count)
    with pytest.raises(InputError, match="THINKACT_SLOTS"):
        load_model("local")


def test_it_listens_on_loopback_and_wants_its_key(model):
    address = model._loaded[0]._server.listening_address
    assert address.startswith("http://127.0.0.1:")
    assert httpx.post(f"{address}/completion", json={"prompt": "a"}, trust_env=False).status_code == 401


@pytest.mark.parametrize("kept", [0, 20, 5_000_000])
def test_a_broken_file_is_named(gguf, tmp_path, kept, capfd):
    with gguf.open("rb") as whole:
        (tmp_path / "broken.gguf").write_bytes(whole.read(kept))
    with pytest.raises(ModelError, match=r"broken\.gguf will not load"):
        ask(load_model(f"local:{tmp_path}/broken.gguf"))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["absent.gguf", "folder/absent.gguf", "/absent/a.gguf", f"{SMALL}:Q2_K"])
def test_a_name_that_cannot_work_is_refused_at_once(name):
    with pytest.raises(InputError):
        load_model(f"local:{name}")


def test_ctrl_c_ends_a_long_call_and_the_process(gguf, tmp_path):
    script = f"""
from thinkact.models import load_model
model = load_model({f"local:{gguf}"!r})
model.ask([("user", "Hello")], max_tokens=1)
try:
    print("ready", flush=True)
    model.ask([("user", "Hello")], grammar='root ::= "a b " root', max_tokens=8000)
except KeyboardInterrupt:
    print("interrupted")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            threading.Timer(0.5, process.send_signal, [signal.SIGINT]).start()
            assert process.communicate(timeout=20)[0] == "interrupted\n"
            assert process.returncode == 0
        finally:
            process.kill()
