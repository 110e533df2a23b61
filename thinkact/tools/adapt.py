"""Makes a `Tool` of a plain function or a LangChain tool."""

import inspect
import json
import re
from functools import partial
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ValidationError

from thinkact.core.steps import FINISH
from thinkact.errors import InputError, ToolError
from thinkact.tools.base import Tool

Schema = dict[str, Any]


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


def _as_tool(thing: Any) -> Tool:
    if isinstance(thing, Tool):
        return thing
    tool = thing if isinstance(thing, BaseTool) else _from_function(thing)
    schema = convert_to_openai_tool(tool)["function"]["parameters"]
    fields = schema.setdefault("properties", {})
    description = " ".join(tool.description.split())
    if len(fields) > 1 or any(field not in ({}, {"type": "string"}) for field in fields.values()):
        description += f" Schema: {json.dumps(schema, separators=(',', ':'), default=str)}"
    argument = "JSON object" if len(fields) > 1 else next(iter(fields), "{}").strip("_")
    return Tool(tool.name, description.strip(), partial(_run, tool, schema), argument)


def _from_function(function: Any) -> BaseTool:
    if not (callable(function) and hasattr(function, "__name__")):
        raise InputError(f"A tool is a named function or a LangChain tool, not {function!r:.80}.")
    kind = "coroutine" if inspect.iscoroutinefunction(function) else "func"
    description = inspect.getdoc(function) or function.__name__.replace("_", " ")
    return StructuredTool.from_function(**{kind: function}, description=description)


def _run(tool: BaseTool, schema: Schema, argument: str) -> Any:
    arguments = _read_arguments(argument, schema)
    if isinstance(tool.args_schema, dict):  # as from MCP; LangChain validates only Pydantic schemas
        _validate(arguments, schema)
    if getattr(tool, "coroutine", None) and not getattr(tool, "func", None):
        return _invoke_async(tool, arguments)
    try:
        return tool.invoke(_request(tool, arguments))
    except ValidationError as error:
        raise _explained(error, tool) from None


async def _invoke_async(tool: BaseTool, arguments: dict[str, Any]) -> Any:
    try:
        return await tool.ainvoke(_request(tool, arguments))
    except ValidationError as error:
        raise _explained(error, tool) from None


def _request(tool: BaseTool, arguments: dict[str, Any]) -> dict[str, Any]:
    # A tool that handles its own errors marks them as errors only when it answers a tool call.
    if tool.handle_tool_error:
        return {"type": "tool_call", "id": "action", "name": tool.name, "args": arguments}
    return arguments


def _read_arguments(argument: str, schema: Schema) -> dict[str, Any]:
    fields, required = schema["properties"], schema.get("required", [])
    try:
        value = json.loads(argument, strict=False)
    except (ValueError, RecursionError):
        value = argument
    if not fields:
        return {}
    if (
        isinstance(value, dict)
        and value.keys() <= fields.keys()
        and (value or len(fields) > 1 or not required)
    ):
        return value
    if isinstance(value, dict) and len(fields) > 1:
        unknown = ", ".join(value.keys() - fields.keys())
        raise ToolError(f"There is no argument named {unknown}. The arguments are {', '.join(fields)}.")
    if len(fields) > 1 and (len(required) != 1 or argument.lstrip().startswith("{")):
        raise ToolError(f"Write a valid JSON object in the brackets, with the keys {', '.join(fields)}.")
    name = required[0] if required else next(iter(fields))
    kinds = {option.get("type", "string") for option in fields[name].get("anyOf", [fields[name]])}
    return {name: argument if "string" in kinds else value}


def _validate(arguments: dict[str, Any], schema: Schema) -> None:
    import jsonschema

    try:
        jsonschema.validate(arguments, schema)
    except jsonschema.ValidationError as error:
        raise ToolError(f"Wrong arguments. {'.'.join(map(str, error.path))}: {error.message}") from None


def _explained(error: ValidationError, tool: BaseTool) -> Exception:
    schema = tool.get_input_schema()
    if error.title not in (schema.__name__, getattr(schema, "model_config", {}).get("title")):
        return error  # from the tool's own work, so other arguments would not help
    faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    return ToolError(f"Wrong arguments. {faults}")
