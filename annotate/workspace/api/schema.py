"""The OpenAPI schema, with what the generator cannot see by itself."""

from functools import cache
from typing import Any

from drf_spectacular.extensions import (
    OpenApiAuthenticationExtension,
    OpenApiSerializerExtension,
    OpenApiSerializerFieldExtension,
)
from drf_spectacular.generators import SchemaGenerator

from annotate.listening.api import RaterKey
from annotate.studies.definition import Definition
from annotate.studies.question_sections import ListeningRule
from annotate.studies.sections import Section
from annotate.workspace.api import rater_schema  # noqa: F401 (it registers its descriptions)
from annotate.workspace.api.base import PersonalToken


@cache
def schema() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


def public_routes(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """The researcher's first, as the schema is mostly read by them."""
    public = [endpoint for endpoint in endpoints if endpoint[0].startswith("/api/v1/")]
    return sorted(public, key=lambda endpoint: not hasattr(endpoint[-1].cls, "tag"))


class PersonalTokenScheme(OpenApiAuthenticationExtension):
    target_class = PersonalToken
    name = "personalToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Made under Account."}


class RaterKeyScheme(OpenApiAuthenticationExtension):
    target_class = RaterKey
    name = "raterKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Given on joining."}


class ListeningRuleSchema(OpenApiSerializerFieldExtension):
    target_class = ListeningRule

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        words = {"type": "string", "enum": ["full", "none"]}
        return {"oneOf": [words, {"type": "number", "minimum": 0}]}


class SectionSchema(OpenApiSerializerExtension):
    """A section refuses unknown keys, and may itself be left out."""

    target_class = Section
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        mapped = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        fields, needed = self.target.fields, mapped.pop("required", [])
        required = [key for key in needed if not isinstance(fields[key], Section)]
        # A ready-made study supplies all that a definition needs.
        if required and not isinstance(self.target, Definition):
            mapped["required"] = required
        return mapped | {"additionalProperties": False}
