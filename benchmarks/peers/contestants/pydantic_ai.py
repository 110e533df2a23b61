from collections.abc import Callable
from typing import Any

from pydantic_ai import Agent, ModelResponse, RequestUsage, TextPart, ToolCallPart, UsageLimits
from pydantic_ai.models import Model

from benchmarks.peers.contestants import Ask, Tools
from benchmarks.peers.script import Reply


def scripted(next_reply: Callable[[], Reply]) -> Model:
    from pydantic_ai.models.function import FunctionModel

    async def respond(*_: Any) -> ModelResponse:
        reply = next_reply()
        calls = [ToolCallPart(reply.tool, reply.arguments, reply.id)] if reply.tool else []
        # With no usage given, FunctionModel would spend time on estimating it.
        return ModelResponse([TextPart(reply.text), *calls], usage=RequestUsage(input_tokens=1))

    return FunctionModel(respond)


def served(url: str, name: str) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    return OpenAIChatModel(name, provider=OpenAIProvider(base_url=url, api_key="unused"))


def build(model: Model, tools: Tools, instructions: str, steps: int = 50, **options: Any) -> Ask:
    agent = Agent(model, tools=tools, instructions=instructions, **options)
    return lambda question: agent.run_sync(question, usage_limits=UsageLimits(request_limit=steps)).output


def safeguards() -> dict[str, Any]:
    from pydantic_ai import ModelRetry
    from pydantic_ai.capabilities import Hooks, ProcessHistory, RetryOnModelErrors

    def tell_the_model(*_: Any, error: Exception, **__: Any) -> None:
        raise ModelRetry(repr(error))

    def first_and_latest(messages: list[Any]) -> list[Any]:
        return messages[:1] + messages[1:][-6:]

    hooks = Hooks(tool_execute_error=tell_the_model)
    return {
        "tool_timeout": 60,
        "capabilities": [hooks, ProcessHistory(first_and_latest), RetryOnModelErrors(max_attempts=5)],
    }
