"""start: takes the settings. A thread's search goes on if its problem is the same, and else begins anew."""

from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from thinkact.context import checked
from thinkact.nodes.optimize.setup import Setup, as_json, fingerprint
from thinkact.problems.search import Context, Input, Settings, State
from thinkact.state import Update
from thinkact.steps import usage


def start(state: State, setup: Setup) -> Update:
    context = get_runtime(Context).context or Context()
    chosen = {name: value for name, value in state.items() if name in Input.__annotations__}
    settings = setup.permitted(checked(Settings, context.model_dump() | chosen))
    problem = setup.problem_for(settings)
    update = {"settings": settings.model_dump(), "stopped": None}
    if state.get("fingerprint") == fingerprint(problem):
        return update
    starts = [{"round": 0, "solution": as_json(solution), "score": None} for solution in problem.starts]
    return update | {
        "fingerprint": fingerprint(problem),
        "direction": problem.direction,
        "waiting": Overwrite(starts),
        "history": Overwrite([]),
        "usage": Overwrite(usage()),
        "best": None,
        "score": None,
    }
