"""What Schemathesis cannot learn from the document. No check is switched off."""

import json
import re
import zlib
from typing import Any

import schemathesis
from schemathesis import Case, HookContext, Response
from schemathesis.core.failures import AcceptedNegativeData, Failure
from schemathesis.openapi.checks import RejectedPositiveData

# How the server words a refusal of an argument's shape, which the schema should have ruled out.
ABOUT_SHAPE = re.compile(
    r"Expected (text|an? |one of|at least|at most|true or)|\w+ is required$"
    r"|There is no argument|There are \d+ (characters|items), and|The arguments do not fit"
)
LEFT_OUT: list[Any] = [None, "", "null", "[]", "{}", [], {}]
WAITS = {"timeout_seconds": 3600, "wait_seconds": 50}
IDS = {
    "todo": ["T-1", "T-2", "T-3", "T-5", "T-8", "T-13"],
    "requirement": ["FR-CART-001", "TR-PAY-001"],
    "triage": ["G-1", "G-2", "R-1", "R-3"],
}


def breaks_a_limit(value: Any, schema: dict[str, Any]) -> bool:
    """Whether more is wrong than a type or a choice's case, which the document says are mended."""
    match schema["type"], value:
        case "object", dict() if "properties" in schema:
            fields = schema["properties"]
            missing = set(schema.get("required", [])) - value.keys()
            return bool(missing or value.keys() - fields.keys()) or any(
                breaks_a_limit(one, fields[name])
                for name, one in value.items()
                if one not in LEFT_OUT
            )
        case "array", list():
            return len(value) > schema["maxItems"] or any(
                breaks_a_limit(one, schema["items"]) for one in value if one not in (None, "")
            )
        case "string", _ if "enum" in schema:
            return str(value).strip().lower() not in map(str.lower, schema["enum"])
        case "string", str():
            return bool(len(value) > schema["maxLength"])
        case "integer", int() | float():
            return not (schema["minimum"] <= value <= schema["maximum"] and value % 1 == 0)
    return False


@schemathesis.hook
def filter_failure(
    context: HookContext, failure: Failure, case: Case[Any], response: Response
) -> bool:
    if isinstance(failure, RejectedPositiveData) and response.status_code in (400, 413):
        # No schema can say which texts are dates or zones, or which arguments go together. Nor can
        # it bound a body's size.
        refusal = json.loads(response.content)
        is_free_form = "business_hours" in (refusal["field"] or "")
        has_alternative = refusal["message"].endswith("is required") and refusal["hint"]
        return bool(ABOUT_SHAPE.match(refusal["message"])) and not (is_free_form or has_alternative)
    if isinstance(failure, AcceptedNegativeData):
        body = case.operation.definition.raw["requestBody"]
        return breaks_a_limit(case.body, body["content"]["application/json"]["schema"])
    return True


@schemathesis.hook
def before_call(context: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    """Leads most random calls to work that exists, and keeps waits short."""
    body = case.body
    name = case.path.rpartition("/")[2]
    if not isinstance(body, dict):
        return
    for argument, longest in WAITS.items():
        wait = body.get(argument)
        if isinstance(wait, int | float) and 0 < wait <= longest:
            body[argument] = 0.01
    choice = zlib.crc32(repr(body).encode())
    if choice % 4 and case.meta and case.meta.generation.mode.is_positive:
        body.pop("workspace", None)
        known = IDS.get(name.partition("_")[0])
        if known and "id" in body:
            body["id"] = known[choice // 4 % len(known)]
