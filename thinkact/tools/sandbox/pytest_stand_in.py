# mypy: ignore-errors
# ruff: noqa: ANN001, ANN002, ANN202, ANN204
"""The parts of pytest that small tests use. This runs inside the sandbox, so it keeps to Monty's subset."""

import re as _re


class _Raises:
    def __init__(self, expected, match=None):
        self.expected, self.pattern, self.value, self.type = expected, match, None, None

    def __enter__(self):
        return self

    def __exit__(self, kind, error, _):
        if kind is None:
            raise AssertionError(f"did not raise {self.expected}")
        if not isinstance(error, self.expected):
            return False
        if self.pattern and not _re.search(self.pattern, str(error)):
            raise AssertionError(f"the message {str(error)!r} does not match {self.pattern!r}")
        self.value, self.type = error, kind
        return True


class _Approx:
    def __init__(self, expected, rel=None, abs=None):
        self.expected = expected
        self.rel = rel if rel is not None else 1e-6 if abs is None else 0
        self.abs = 1e-12 if abs is None else abs

    def __eq__(self, got):
        return self.close(got, self.expected)

    def __repr__(self):
        return f"about {self.expected!r}"

    def close(self, got, expected):
        if isinstance(expected, dict):
            same_keys = isinstance(got, dict) and set(got) == set(expected)
            return same_keys and all(self.close(got[key], expected[key]) for key in expected)
        if isinstance(expected, (list, tuple)):
            same_length = isinstance(got, (list, tuple)) and len(got) == len(expected)
            return same_length and all(self.close(got[i], expected[i]) for i in range(len(got)))
        if isinstance(expected, (int, float)) and isinstance(got, (int, float)):
            return got == expected or abs(got - expected) <= max(self.rel * abs(expected), self.abs) < 1e308
        return got == expected


def _fail(reason=""):
    raise AssertionError(reason)


class _Param:
    def __init__(self, *values, id=None):
        self.values = values


class _Pytest:
    def __init__(self):
        self.raises, self.approx, self.fail, self.param = _Raises, _Approx, _fail, _Param


def _cases(cases, names, rows):
    """Each of the cases so far, with each row of one `parametrize`."""
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",") if name.strip()]
        rows = [row if isinstance(row, _Param) or len(names) > 1 else [row] for row in rows]
    rows = [row.values if isinstance(row, _Param) else row for row in rows]
    return [{**case, **{names[i]: row[i] for i in range(len(names))}} for row in rows for case in cases]


def _each(test, cases):
    for case in cases:
        try:
            test(**case)
        except AssertionError as error:
            raise AssertionError(f"{error}, with {case!r}") from None


pytest = _Pytest()
