"""start: takes the settings. A thread's search goes on if its problem is the same, and else begins anew."""

from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from thinkact.core.steps import usage
from thinkact.loop.settings import checked
from thinkact.loop.state import Update
from thinkact.nodes.optimize.setup import OptimizeSetup, as_json, fingerprint
from thinkact.nodes.optimize.state import OptimizeContext, OptimizeInput, OptimizeSettings, OptimizeState


def start(state: OptimizeState, setup: OptimizeSetup) -> Update:
    context = get_runtime(OptimizeContext).context or OptimizeContext()
    chosen = {name: value for name, value in state.items() if name in OptimizeInput.__annotations__}
    settings = setup.permitted(checked(OptimizeSettings, context.model_dump() | chosen))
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
