import os
import socket

import pytest

from thinkact import InputError, ToolError
from thinkact.tools.python import python_tool
from thinkact.tools.sandbox import Limits, choose_sandbox
from thinkact.tools.sandbox.suite import read_suite
from thinkact.tools.sandbox.testing import run_tests
from thinkact.util.codeblocks import code_in

ADD = "def add(a, b):\n    return a + b"


@pytest.fixture(params=["bubblewrap", "monty"])
def sandbox(request, monkeypatch):
    monkeypatch.setenv("THINKACT_SANDBOX", request.param)
    try:
        return choose_sandbox()
    except InputError as error:
        pytest.skip(str(error))


def run(sandbox, code, **limits):
    return sandbox.run([code], Limits(**limits))


def test_cells_share_names_and_go_on_after_an_error(sandbox):
    ran = sandbox.run(["x = 2", "y = 1\nx / 0", "x = (", "print(x * 21, 'é')"], Limits())
    assert (ran.sandbox, ran.output) == (sandbox.name, "42 é\n")
    assert ran.errors[:2] == [None, "ZeroDivisionError: division by zero\nat: x / 0"]
    assert ran.errors[2].startswith("SyntaxError")


@pytest.mark.parametrize("code", ["while True: pass", "import time\nfor _ in range(60): time.sleep(0.2)"])
def test_an_endless_loop_is_stopped(sandbox, code):
    ran = sandbox.run([code, "print('after')"], Limits(seconds=0.5))
    assert ran.errors[0].startswith("TimeoutError")
    assert ran.errors[1] and not ran.output


def test_a_memory_hog_is_stopped(sandbox):
    hog = "held = [str(i) * 10**7 for i in range({})]"
    assert run(sandbox, hog.format(2), megabytes=128).errors == [None]
    assert "MemoryError" in run(sandbox, hog.format(30), megabytes=128).errors[0]


def test_output_is_capped_and_cannot_drive_a_terminal(sandbox):
    ran = run(sandbox, "for _ in range(2000): print('\\x1b[2Jword ' * 100)", output=100)
    assert ran.output.startswith("word word") and len(ran.output) <= 100


def test_the_users_files_cannot_be_read_or_written(sandbox, tmp_path):
    (tmp_path / "mine").write_text("private")
    cells = [f"print(open({str(path)!r}).read())" for path in (tmp_path / "mine", __file__)]
    cells += [f"open({str(path)!r}, 'w').write('x')" for path in (tmp_path / "mine", tmp_path / "new")]
    ran = sandbox.run(cells, Limits())
    assert all(ran.errors) and not ran.output
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine", "private")]


def test_environment_variables_cannot_be_seen(sandbox, monkeypatch):
    monkeypatch.setenv("A_SECRET", "hunter2")
    assert "hunter2" not in run(sandbox, "import os\nprint(os.environ)").output


def test_a_loopback_port_cannot_be_reached(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        ran = run(sandbox, f"import socket\nsocket.socket().connect({server.getsockname()})")
        assert ran.errors[0]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_no_process_can_be_started(sandbox):
    ran = run(sandbox, "import os\nos.fork()\nprint('forked')")
    assert ran.errors[0] and not ran.output


@pytest.mark.parametrize("sandbox", ["bubblewrap"], indirect=True)
def test_cpython_has_threads_and_a_small_scratch_folder_and_nothing_else_to_write(sandbox):
    cells = [
        "from concurrent.futures import ThreadPoolExecutor as P\nprint(sum(P(2).map(abs, [1, -2])))",
        "open('note', 'w').write('x')",
        "for n in range(40): open(f'big{n}', 'w').write('x' * 2**20)",
        "open('/note', 'w')",
        "import os\nassert os.access(os.path.dirname(os.__file__), os.W_OK)",
    ]
    ran = sandbox.run(cells, Limits())
    assert (ran.output, [bool(error) for error in ran.errors]) == ("3\n", [False, False, True, True, True])


@pytest.mark.parametrize("leave", ["sys.exit(0)", "os._exit(0)", "raise SystemExit", "exit()"])
@pytest.mark.parametrize("code", ["import os, sys\n{}", "import os, sys\ndef add(a, b):\n    {}"])
def test_leaving_before_the_asserts_is_not_a_pass(sandbox, code, leave):
    report = run_tests(code.format(leave), read_suite("assert add(1, 2) == 3"))
    assert (report.passed, report.score) == (0, 0)


def test_without_bubblewrap_monty_runs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert run(choose_sandbox(), "print(1)").sandbox == "monty"
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces here; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}")
    assert choose_sandbox().name == "monty"
    for name in ("bubblewrap", "none"):
        monkeypatch.setenv("THINKACT_SANDBOX", name)
        with pytest.raises(InputError):
            choose_sandbox()


SUITES = [
    "assert add(1, 2) == 3",
    "import math\nassert math.isclose(add(1, 2), 3), 'a message'",
    "for n in range(3):\n    assert add(n, 1) == n + 1",
    "def check(f):\n    assert f(1, 2) == 3\ncheck(add)",
    "if __name__ == '__main__':\n    assert add(1, 2) == 3",
    "from solution import add as plus\ndef test_it():\n    assert plus(1, 2) == 3",
    "class TestAdd:\n    def setup_method(self):\n        self.n = 3\n    def test_it(self):\n"
    "        assert add(1, 2) == self.n",
    "async def test_it():\n    assert add(1, 2) == 3",
    "import pytest\ndef test_it():\n    with pytest.raises(TypeError, match='int'):\n        add(1, 'a')",
    "from pytest import approx\ndef test_it():\n    assert [add(0.1, 0.2)] == approx([0.3])",
    "import pytest\n@pytest.mark.parametrize('a, b', [(0, 1), (1, 2)])\n@pytest.mark.parametrize('c', [1])\n"
    "def test_it(a, b, c):\n    assert add(a, c) == b\n@pytest.mark.skip\ndef test_not():\n    assert False",
    "import pytest\n@pytest.mark.parametrize('a', [pytest.param(1, id='one')])\n"
    "def test_it(a):\n    assert add(a, 2) == 3\nif __name__ == '__main__':\n    pytest.main([__file__])",
]


@pytest.mark.parametrize("source", SUITES)
def test_each_style_of_test_passes_right_code_and_fails_wrong_code(sandbox, source):
    suite = read_suite(source)
    right = run_tests(f"{ADD}\nif __name__ == '__main__':\n    input()", suite)
    assert (right.passed, right.total, right.failures) == (1, 1, [])
    assert run_tests("def add(a, b):\n    return 1", suite).score == 0


@pytest.mark.parametrize("sandbox", ["bubblewrap"], indirect=True)
def test_unittest_cases_run(sandbox):
    source = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self):\n"
    suite = read_suite(source + "        self.assertEqual(add(1, 2), 3)\nunittest.main()")
    assert [run_tests(code, suite).score for code in (ADD, ADD.replace("+", "-"))] == [1, 0]


def test_a_failure_says_what_came_out_and_where(sandbox):
    report = run_tests(ADD, read_suite("assert add(1, 1) == 2\nassert add(1, 2) == 4\nassert add(1, None)"))
    assert report.failures[0] == "assert add(1, 2) == 4 failed: add(1, 2) was 3"
    assert report.failures[1].endswith("at: return a + b")
    assert str(report).startswith("1 of 3 tests passed.")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("print(1)", "no assert"),
        ("def helper():\n    assert False", "no assert"),
        ("assert (", "line 1"),
        ("import numpy\nassert 1", "numpy"),
        ("def test_it(tmp_path): pass", "fixture tmp_path"),
        ("assert " + "-" * 100_000 + "1", "too deeply"),
    ],
    ids=range(6),
)
def test_tests_that_cannot_run_are_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        read_suite(source)


def test_the_python_tool_gives_output_and_the_last_value(sandbox):
    tool = python_tool()
    assert tool.run("print('a')\n6 * 7") == "a\n42"
    with pytest.raises(ToolError, match="ZeroDivisionError"):
        tool.run("```python\n1 / 0\n```")


@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        "```python\n{}\n```",
        "```\n{}\n```\nThat is it.",
        "Here: ```Python\n{}```",
        "```py\n{}",
        "Here is the code:\n\n{}\n\nIt adds them.\nNothing more.",
        "```python\n{}\n```\nUse it so:\n```python\nprint(add(1, 2))\n```\n```text\n3\n```",
        "Old:\n```python\ndef add(a, b):\n    return 0\n```\nNew:\n```python\n{}\n```",
        "This line:\n```python\ndef add(x):\n```\nbecomes\n~~~python\n{}\n~~~",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_code_is_found_fenced_or_bare(reply, newline):
    assert code_in(reply.format(ADD).replace("\n", newline)) == ADD


def test_code_in_several_blocks_is_joined_and_a_fence_in_a_string_is_kept():
    assert code_in(f"```python\nimport re\n```\nThen:\n```python\n{ADD}\n```") == f"import re\n\n\n{ADD}"
    quoting = 'def f():\n    """Use:\n    ```python\n    f()\n    ```\n    """'
    assert code_in(quoting) == code_in(f"```python\n{quoting}\n```") == quoting
