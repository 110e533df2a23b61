"""The model as an optimizer (OPRO: Yang et al., 2023).

START → start → score ──nothing waiting──→ propose, several at once ──→ score
                  │ ↺ a proposal is waiting
                  └──rounds, patience or target──→ END
"""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Send

from thinkact.context import checked
from thinkact.nodes.node import Node
from thinkact.nodes.optimize.propose import propose
from thinkact.nodes.optimize.score import score
from thinkact.nodes.optimize.setup import Setup
from thinkact.nodes.optimize.start import start
from thinkact.problems.search import (
    MOST_PROPOSALS,
    Context,
    Input,
    Job,
    Output,
    Settings,
    State,
    ranked,
    rounds_done,
)

SHOWN = 20

OptimizeGraph = CompiledStateGraph[State, Context, Input, Output]


def after_score(state: State) -> Literal["score", "__end__"] | list[Send]:
    if state["stopped"]:
        return "__end__"
    if state["waiting"]:
        return "score"
    leaders = ranked(state["history"], state["direction"])[:SHOWN]
    job = Job(settings=state["settings"], round=rounds_done(state["history"]) + 1, leaders=leaders)
    return [Send("propose", job) for _ in range(checked(Settings, state["settings"]).proposals)]


def build_graph(setup: Setup) -> OptimizeGraph:
    builder = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    builder.add_node("start", Node(start, setup))
    builder.add_node("propose", Node(propose, setup))
    builder.add_node("score", Node(score, setup))

    builder.add_edge(START, "start")
    builder.add_edge("start", "score")
    builder.add_conditional_edges("score", after_score, ["score", "propose", END])
    builder.add_edge("propose", "score")
    # Checkpoints are written by the threads that run the nodes, so they need a few to spare.
    return builder.compile(name="optimize").with_config(max_concurrency=MOST_PROPOSALS + 4)


graph = build_graph(Setup())
