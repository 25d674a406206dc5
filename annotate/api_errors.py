"""How the API reports input that Earpanel itself refused."""

from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from analysis.errors import EarpanelError


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    refusal = ParseError(str(error)) if isinstance(error, EarpanelError) else error
    return exception_handler(refusal, context)
