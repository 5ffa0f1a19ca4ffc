"""Every limit in the OpenAPI document, so that a new argument is tried unasked."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import costly
from meter import Meter, Served
from programs import Refused, encode, expect

DEFAULT_LIMIT = 1000
# What one argument may take of a message.
ROOM_BYTES = 1_040_000
ROOM_VALUES = 49_000
EXTREMES = (0, -1, 2**31, 2**32, 2**53, -(2**53), 2**64, 1e308, -1e308)

Schema = dict[str, Any]
text = cache(costly.text)


class Trial(NamedTuple):
    name: str
    value: Any
    # What its refusal must say. One with none is within the schema.
    refusal: str | None = None
    # What it must not be refused with, since that would be the schema's own refusal.
    never: str | None = None


def filled(schema: Schema, kind: str, number: int) -> Any:
    """The nth item of a list, as large as it may be."""
    if "enum" in schema:
        return schema["enum"][number % len(schema["enum"])]
    if schema["type"] == "string":
        return f"{number}{text(kind, 2000)}"[: schema.get("maxLength", DEFAULT_LIMIT)]
    if schema["type"] == "object":
        return {
            name: filled(schema["properties"][name], kind, number) for name in schema["required"]
        }
    return number


def smallest(schema: Schema) -> Any:
    if schema["type"] == "object":
        return {name: smallest(schema["properties"][name]) for name in schema["required"]}
    return schema.get("enum", ["UTC" if schema["type"] == "string" else 1])[0]


def text_trials(schema: Schema, quick: bool) -> Iterator[Trial]:
    most = schema.get("maxLength", DEFAULT_LIMIT)
    for kind in costly.kinds(quick):
        value = text(kind, min(most, ROOM_BYTES))
        while len(encode(value)) > ROOM_BYTES:
            value = value[: len(value) * 9 // 10]
        yield Trial(f"{len(value)} characters, {kind}", value, never=f"are {most} characters")
    for length in (most + 1,) if quick else (most + 1, ROOM_BYTES):
        if most < length <= ROOM_BYTES:
            yield Trial(f"{length} characters", "a" * length, f"limit is {most}")


def list_trials(schema: Schema, quick: bool) -> Iterator[Trial]:
    most = schema.get("maxItems", DEFAULT_LIMIT)
    item = schema["items"]
    is_text = item["type"] in ("string", "object") and "enum" not in item
    for kind in costly.kinds(quick)[: None if is_text else 1]:
        items = [filled(item, kind, number) for number in range(most)]
        while len(encode(items)) > ROOM_BYTES:
            del items[len(items) * 9 // 10 :]
        yield Trial(f"{len(items)} items, {kind}", items, never=f"are {most} items")
    for length in (most + 1,) if quick else (most + 1, ROOM_VALUES // 4):
        yield Trial(f"{length} items", [smallest(item)] * length, f"limit is {most}")
    for trial in trials(item, quick):
        yield trial._replace(name=f"an item of {trial.name}", value=[trial.value])


def number_trials(schema: Schema) -> Iterator[Trial]:
    least = schema.get("minimum")
    most = schema.get("maximum")
    near = []
    for bound, outward in ((least, -1), (most, 1)):
        if bound is not None:
            # From 2**53 on, the next whole number that JSON's readers tell apart is two away.
            near += [bound, bound + outward * (1 if abs(bound) < 2**53 else 2)]
    for number in dict.fromkeys([*near, *EXTREMES]):
        if most is not None and number > most:
            yield Trial(str(number), number, str(most) if abs(number) < 2**53 else "")
        elif least is not None and number < least:
            yield Trial(str(number), number, str(least) if abs(number) < 2**53 else "")
        else:
            yield Trial(str(number), number)


def trials(schema: Schema, quick: bool) -> Iterator[Trial]:
    match schema:
        case {"enum": choices}:
            yield Trial("a long word", "a" * ROOM_BYTES, choices[0])
        case {"type": "string"}:
            yield from text_trials(schema, quick)
        case {"type": "array"}:
            yield from list_trials(schema, quick)
        case {"type": "integer" | "number"}:
            yield from number_trials(schema)
        case {"type": "object", "properties": properties}:
            for name, inner in properties.items():
                for trial in trials(inner, quick):
                    value = smallest(schema) | {name: trial.value}
                    yield trial._replace(name=f"{name}: {trial.name}", value=value)
        case {"type": "object"}:
            yield Trial("many keys", {str(key): 0 for key in range(ROOM_VALUES // 2)}, "")
            yield Trial("a long value", {"mon": "9-10," * (ROOM_BYTES // 5)}, "")
            yield Trial("deep nesting", json.loads('{"mon":' * 100 + "0" + "}" * 100), "")
        case {"type": "boolean"}:
            pass
        case _:
            raise NotImplementedError(f"No trials are known for {schema}")


def seed(http: Served) -> None:
    """Makes what the operations' examples name."""
    for title in ("Fix the login", "Export drops the last row"):
        http.call("todo_create", title=title)
        http.call("triage_report", title=title)
    http.call("todo_complete", id="T-2")
    criteria = [{"text": "It works"}]
    http.call("requirement_save", id="FR-AUTH-001", title="Log in", acceptance_criteria=criteria)


def attempt(http: Served, operation: str, arguments: Schema, trial: Trial) -> None:
    if trial.refusal is not None:
        http.check_refusal(trial.refusal, operation, arguments)
        return
    try:
        http.call(operation, **arguments)
    except Refused as refused:
        expect(refused.code not in ("INTERNAL_ERROR", "UNAVAILABLE"), refused)
        expect(not trial.never or trial.never not in str(refused), refused)
        expect(len(str(refused)) < 2000, f"{len(str(refused))} characters: {refused}")


def try_operation(http: Served, name: str, schema: Schema, skipped: str) -> None:
    properties = schema.get("properties", {})
    base = dict(schema["examples"][0])
    if "workspace" in properties:
        http.workspace = base["workspace"] = name
        seed(http)
        http.workspace = ""
    for argument in (it for it in properties if it != skipped):
        for trial in trials(properties[argument], http.meter.quick):
            if argument == "wait_seconds":
                # Or the longest wait would be sat out.
                http.call("todo_create", title="Ready", workspace=name)
            with http.case(f"{name} {argument}: {trial.name}", shown=False):
                attempt(http, name, base | {argument: trial.value}, trial)


def run(meter: Meter) -> None:
    with meter.server() as http:
        paths = json.loads(http.fetch("/openapi.json")[1])["paths"]
        operations = [path for path in paths if path.startswith("/api/v1/")]
        expect(len(operations) > 60, operations)
        for path in operations:
            name = path.removeprefix("/api/v1/")
            schema = paths[path]["post"]["requestBody"]["content"]["application/json"]["schema"]
            # Every work operation reads its workspace in the same way.
            skipped = "workspace" if meter.quick and name != "todo_create" else ""
            with http.slowest():
                try_operation(http, name, schema, skipped)
