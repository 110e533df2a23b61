"""The ReAct graph.

START → start → think ──Action──→ (approve) → act → observe ──→ think
                  │ ↺ Thought                          │
                  └──Finish, or the step guard──→ finish ──check failed──→ think
                                                     └──→ END
"""

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from thinkact.graph.routing import after_approve, after_finish, after_start, after_think, step_guard
from thinkact.loop.node import first_node, node
from thinkact.loop.settings import Context
from thinkact.loop.setup import Setup
from thinkact.loop.state import Input, Output, StartState, State
from thinkact.nodes.act import act
from thinkact.nodes.approve import approve
from thinkact.nodes.finish import finish
from thinkact.nodes.observe import observe
from thinkact.nodes.start import start
from thinkact.nodes.think import think

ReactGraph = CompiledStateGraph[State, Context, Input, Output]


def build_graph(setup: Setup) -> ReactGraph:
    builder = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    builder.add_node("start", first_node(start, setup), input_schema=StartState)
    builder.add_node("think", node(think, setup))
    builder.add_node("approve", node(approve, setup))
    builder.add_node("act", node(act, setup))
    builder.add_node("observe", node(observe, setup))
    builder.add_node("finish", node(finish, setup))

    builder.add_edge(START, "start")
    builder.add_conditional_edges("start", after_start)
    builder.add_conditional_edges("think", after_think, ["think", "approve", "act", "finish"])
    builder.add_conditional_edges("approve", after_approve, ["act"])
    builder.add_edge("act", "observe")
    builder.add_conditional_edges("observe", step_guard)
    builder.add_conditional_edges("finish", after_finish)
    return builder.compile(name="agent")


graph = build_graph(Setup())
