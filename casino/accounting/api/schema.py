"""The parts of the OpenAPI schema that drf-spectacular cannot infer."""

from typing import Any

from django.core.validators import RegexValidator
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema

from casino.core.http import api_problems

from .access import BearerKey
from .inputs import Text
from .paging import FeedPagination

READ_ERRORS = (400, 401, 403, 404, 406, 422, 429, 503)
WRITE_ERRORS = sorted((*READ_ERRORS, 409, 413, 415))
TEXT = {"type": "string"}
FAULT = {"type": "object", "required": ["field", "detail"], "properties": {"field": TEXT, "detail": TEXT}}
PROBLEM = {
    "type": "object",
    "description": "RFC 9457. Programs should read `type`, and people `detail`.",
    "required": ["type", "title", "status", "detail"],
    "properties": {
        "type": {"type": "string", "enum": [api_problems.TYPE_PREFIX + name for name in api_problems.TYPES]},
        "title": TEXT,
        "status": {"type": "integer"},
        "detail": TEXT,
        "errors": {"type": "array", "items": FAULT},
    },
}


class Bearer(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class, name = BearerKey, "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer", "description": "A manager makes keys on the room's API page."}


class EndpointSchema(AutoSchema):
    view: Any

    def get_tags(self) -> list[str]:
        return [self.view.tag]

    def get_description(self) -> str:  # type: ignore[override]
        scope = "read" if self.method == "GET" else self.view.write_scope
        return f"{super().get_description()}\n\nNeeds the scope `{scope}`."

    def get_paginated_name(self, serializer_name: str) -> str:
        """The feed and the list of entries have the same rows, and different cursors."""
        return "Feed" if self.view.pagination_class is FeedPagination else super().get_paginated_name(serializer_name)

    def get_override_parameters(self) -> list[Any]:
        return [self.view.queries[self.view.action]] if self.view.action in self.view.queries else []


class TextShape(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = Text

    def map_serializer_field(self, auto_schema: AutoSchema, direction: Any) -> dict[str, Any]:
        field = self.target
        shape = TEXT | {"minLength": int(not field.allow_blank), "maxLength": field.max_length}
        has_pattern = any(isinstance(each, RegexValidator) for each in field.validators)
        return shape if has_pattern else shape | {"pattern": r"^[^\x00]*$"}


def forbid_unknown_fields(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    for operations in result["paths"].values():
        if post := operations.get("post"):
            name = post["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
            result["components"]["schemas"][name]["additionalProperties"] = False
    return result


def add_problems(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Problem"] = PROBLEM
    content = {api_problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            for status in READ_ERRORS if method == "get" else WRITE_ERRORS:
                titles = ". Or: ".join(title for code, title in api_problems.TYPES.values() if code == status)
                operation["responses"][str(status)] = {"description": f"{titles}.", "content": content}
    return result
