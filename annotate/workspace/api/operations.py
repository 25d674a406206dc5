"""What the schema says of every operation, beyond its own request and response."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

_REFUSALS = {
    "400": "The input is refused: `detail` says why, or each faulty field has a list of causes.",
    "401": "The token or key is missing, unknown or revoked.",
    "403": "Your role in the study does not allow it.",
    "404": "There is no such thing, or none that you can see.",
}
_REFUSAL = {"type": "object", "properties": {"detail": {"type": "string"}}}


class Operation(AutoSchema):
    def get_summary(self) -> str:
        """A method's docstring is its summary, and any further paragraphs its description."""
        return " ".join(self._paragraphs()[0].split()).removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return "\n\n".join(self._paragraphs()[1:])

    def _paragraphs(self) -> list[str]:
        return super().get_description().split("\n\n")

    def get_tags(self) -> list[str]:
        return [getattr(self.view, "tag", "other")]

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__.removesuffix('View')}"

    def get_serializer_name(self, serializer: serializers.Serializer, direction: Any) -> str:
        return type(serializer).__name__.removesuffix("Out")

    def get_operation(self, *args: Any, **options: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **options):
            for status, meaning in _REFUSALS.items():
                refusal = {
                    "description": meaning,
                    "content": {"application/json": {"schema": _REFUSAL}},
                }
                operation["responses"].setdefault(status, refusal)
        return operation
