from typing import Any

from langchain.agents import create_agent

from benchmarks.peers.contestants import Ask, Tools
from benchmarks.peers.contestants.langchain_models import scripted, served  # noqa: F401


def build(model: Any, tools: Tools, instructions: str, steps: int | None = None, **options: Any) -> Ask:
    agent = create_agent(model, tools, system_prompt=instructions, **options)
    config = {"configurable": {"thread_id": "one"}} | ({"recursion_limit": 2 * steps} if steps else {})
    return lambda question: agent.invoke({"messages": [("user", question)]}, config)["messages"][-1].text


def safeguards() -> dict[str, Any]:
    from langchain.agents import middleware

    return {
        "middleware": [
            middleware.ModelCallLimitMiddleware(run_limit=20),
            middleware.ModelRetryMiddleware(),
            middleware.ToolErrorMiddleware(lambda error, _: repr(error)),
            middleware.ContextEditingMiddleware(edits=[middleware.ClearToolUsesEdit(trigger=2000)]),
        ]
    }
