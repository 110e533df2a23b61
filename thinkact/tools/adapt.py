"""Makes a `Tool` of a plain function or a LangChain tool."""

import inspect
import json
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.tools.base import _get_runnable_config_param
from langchain_core.utils.function_calling import convert_to_openai_tool

from thinkact.core.steps import FINISH
from thinkact.errors import InputError, ToolError
from thinkact.tools.arguments import Schema, bind, is_open
from thinkact.tools.base import Tool
from thinkact.tools.results import as_message

if TYPE_CHECKING:
    from langgraph.prebuilt import ToolNode


@dataclass(frozen=True, kw_only=True)
class LangChainTool(Tool):
    """It is called with arguments by name, as `source` expects, and not through `run`."""

    source: BaseTool
    schema: Schema
    injector: "ToolNode" = field(repr=False)
    """Knows which arguments are the state, the store or the runtime."""


def as_tools(things: Any) -> dict[str, Tool]:
    """The tools by their names in lower case, since models do not keep to one case."""
    tools: dict[str, Tool] = {}
    for tool in map(_as_tool, things):
        if not re.fullmatch(r"[^\W\d][\w.-]*", tool.name):
            raise InputError(f"{tool.name!r} cannot be a tool's name. Use letters, digits and underscores.")
        if tool.name.casefold() in (FINISH.casefold(), *tools):
            raise InputError(f"Two Actions are named {tool.name}. Rename one.")
        tools[tool.name.casefold()] = tool
    return tools


def as_args(tool: Tool | None, argument: str) -> dict[str, Any]:
    """An Action's argument as a tool call's `args`. One that cannot be bound is shown as it was written."""
    if not isinstance(tool, LangChainTool):
        return {tool.argument if tool else "input": argument}
    try:
        return bind(argument, tool.schema)
    except ToolError:
        return {"input": argument}


def as_argument(tool: Tool | None, args: dict[str, Any]) -> str:
    """The other way: the bare text where that means the same, and else JSON."""
    text = next(iter(args.values())) if len(args) == 1 else None
    if isinstance(text, str) and text.strip():
        if not isinstance(tool, LangChainTool):
            return text if tool or "input" in args else json.dumps(args, ensure_ascii=False)
        if tool.argument in args and text == text.strip() and as_args(tool, text) == args:
            return text
    return json.dumps(args, ensure_ascii=False, default=str)


def _as_tool(thing: Any) -> Tool:
    if isinstance(thing, Tool):
        return thing
    from langgraph.prebuilt import ToolNode

    tool = thing if isinstance(thing, BaseTool) else _from_function(thing)
    schema = convert_to_openai_tool(tool)["function"]["parameters"]
    fields = schema.get("properties", {})
    takes_object = len(fields) > 1 or is_open(schema)
    description = " ".join(tool.description.split())
    if takes_object or any(one not in ({}, {"type": "string"}) for one in fields.values()):
        description += f" Schema: {json.dumps(schema, separators=(',', ':'), default=str)}"
    return LangChainTool(
        tool.name,
        description.strip(),
        tool.invoke,
        "JSON object" if takes_object else next(iter(fields), "{}").strip("_"),
        source=tool if tool.response_format == "content_and_artifact" else _giving_messages(tool),
        schema=schema,
        injector=ToolNode([tool]),
    )


def _from_function(function: Any) -> BaseTool:
    if not (callable(function) and hasattr(function, "__name__")):
        raise InputError(f"A tool is a named function or a LangChain tool, not {function!r:.80}.")
    kind = "coroutine" if inspect.iscoroutinefunction(function) else "func"
    description = inspect.getdoc(function) or function.__name__.replace("_", " ")
    return StructuredTool.from_function(**{kind: function}, description=description)


def _giving_messages(tool: BaseTool) -> BaseTool:
    """The tool, with its result read by us. LangChain would print bytes, audio and a `ToolResult` as text."""

    def run(*args: Any, **keys: Any) -> Any:
        return as_message(tool._run(*args, **keys))

    async def arun(*args: Any, **keys: Any) -> Any:
        return as_message(await tool._arun(*args, **keys))

    # At every call, LangChain looks in these for the parameters that it should fill.
    for wrapper, method in ((run, tool._run), (arun, tool._arun)):
        vars(wrapper)["__signature__"] = inspect.signature(method)
        wanted = _get_runnable_config_param(method)
        wrapper.__annotations__ = {wanted: RunnableConfig} if wanted else {}
    shell = tool.model_copy()
    vars(shell).update(_run=run, _arun=arun)
    return shell
