"""Binds an Action's argument to a tool's JSON schema. What does not fit is an error, never a guess."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from thinkact.errors import ToolError

Schema = dict[str, Any]

_NOTHING = ("{}", "[]", "()", "none", "null", "n/a", "-", '""')


def bind(argument: str, schema: Schema) -> dict[str, Any]:
    """From a JSON object of the arguments or, where only one can be meant, from its bare value."""
    fields, required = schema.get("properties", {}), schema.get("required", [])
    value = _decoded(argument)
    if isinstance(value, str) and isinstance(inner := _decoded(value), dict):
        value = inner
    if isinstance(value, dict) and (is_open(schema) or value.keys() <= fields.keys()):
        return dict(_conformed(value, schema))
    if not fields and not is_open(schema):
        if argument.casefold() in _NOTHING:
            return {}
        raise ToolError("This tool takes no arguments. Write {} in the brackets.")

    only = list(fields) if len(fields) == 1 else required
    field = fields.get(only[0], {}) if len(only) == 1 else None
    keys = ", ".join(fields)
    if isinstance(value, dict):
        if field and "object" in _kinds(field) and not value.keys() & fields.keys():
            return {only[0]: _conformed(value, field)}
        unknown = ", ".join(str(key) for key in value if key not in fields)
        raise ToolError(f"There is no argument named {unknown}. The arguments are {keys}.")
    named = re.match(r"""\{\s*(?:["']|\w+\s*:)|(\w+)=""", argument)
    if field is None or (named and named[1] in (None, *fields)):
        raise ToolError(f"Write a valid JSON object in the brackets{keys and f', with the keys {keys}'}.")
    is_text = "string" in _kinds(field) and not (isinstance(value, list) and "array" in _kinds(field))
    return {only[0]: argument if is_text else _conformed(value, field)}


def is_open(schema: Schema) -> bool:
    """Whether it takes keys that it does not name."""
    more = schema.get("additionalProperties", "properties" not in schema)
    return more is not False or "patternProperties" in schema


def misfit(value: Any, schema: Schema) -> str | None:
    """Where and how the value breaks the schema, if it does."""
    import jsonschema

    try:
        jsonschema.validate(value, schema)
    except jsonschema.ValidationError as error:
        return f"{'.'.join(map(str, error.path))}: {error.message}".removeprefix(": ")
    return None


def faults_in(error: ValidationError) -> str:
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    return "; ".join(fault.removeprefix(": ") for fault in faults)


def _decoded(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    if text.startswith(("{'", "['")):  # as Python would write it
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(text)))
    return text


def _conformed(value: Any, schema: Any) -> Any:
    """The value, with JSON that was encoded twice decoded wherever the schema takes no string."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, str) and "string" not in _kinds(schema):
        value = _decoded(value)
    for option in _options(schema):
        if isinstance(value, dict) and "properties" in option:
            return {key: _conformed(item, option["properties"].get(key)) for key, item in value.items()}
        if isinstance(value, list) and "items" in option:
            return [_conformed(item, option["items"]) for item in value]
    return value


def _kinds(schema: Schema) -> set[str]:
    kinds = (
        option.get("type", "object" if "properties" in option else "string") for option in _options(schema)
    )
    return {name for kind in kinds for name in ([kind] if isinstance(kind, str) else kind)}


def _options(schema: Schema) -> list[Schema]:
    options = schema.get("anyOf") or schema.get("oneOf") or [schema]
    return [option for option in options if isinstance(option, dict)]
