"""What a server lets a caller choose in the refine and reflexion graphs."""

from thinkact.environment import is_on
from thinkact.errors import InputError
from thinkact.policy import is_served

MOST_ROUNDS = 100
MOST_ROUNDS_SERVED = 10


def capped(rounds: int) -> int:
    return min(rounds, MOST_ROUNDS_SERVED) if is_served() else rounds


def require_right_to_run_code() -> None:
    if is_served() and not is_on("THINKACT_ALLOW_CODE"):
        raise InputError(
            "This server runs no code for its callers. Its operator can set THINKACT_ALLOW_CODE=1."
        )
