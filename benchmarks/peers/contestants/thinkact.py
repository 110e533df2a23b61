from typing import Any

from benchmarks.peers.contestants import Ask, Tools
from benchmarks.peers.contestants.langchain_models import scripted, served  # noqa: F401
from thinkact import Agent


def build(model: Any, tools: Tools, instructions: str, steps: int = 20, **options: Any) -> Ask:
    agent = Agent(model, tools=tools, instructions=instructions, max_steps=steps, **options)
    return lambda question: agent.ask(question).answer
