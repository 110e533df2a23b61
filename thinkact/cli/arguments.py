"""Kinds of argument that several commands take."""

import argparse
from collections.abc import Callable


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not (value := kind(text)) > 0:
            raise argparse.ArgumentTypeError(f"should be greater than 0, not {text}")
        return value

    return number


count = positive(int)
