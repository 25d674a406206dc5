"""Sending a table or a figure as a file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.http import Http404, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from analysis.files.media_types import MEDIA_TYPES
from annotate.results.sections import table_file

TABLE_FORMATS = ("csv", "xlsx", "tex")
FIGURE_FORMATS = ("svg", "pdf", "png")
_TYPES = MEDIA_TYPES | {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
    "zip": "application/zip",
    "toml": "application/toml",
    "html": "text/html; charset=utf-8",
}


def download(chunks: Iterable[bytes], name: str, extension: str) -> HttpResponseBase:
    """Always an attachment: an image element shows one all the same, and nothing in it can run."""
    disposition = content_disposition_header(True, f"{slugify(name)[:120]}.{extension}")
    assert disposition is not None
    return StreamingHttpResponse(
        chunks, content_type=_TYPES[extension], headers={"Content-Disposition": disposition}
    )


def table_download(
    tables: Sequence[Mapping[str, Any]], name: str, extension: str, *, prefix: str
) -> HttpResponseBase:
    table = next((table for table in tables if table["name"] == name), None)
    if table is None or extension not in TABLE_FORMATS:
        raise Http404("There is no such table.")
    return download([table_file(table, extension)], f"{prefix}-{name}", extension)


def figure_format(extension: str) -> str:
    if extension not in FIGURE_FORMATS:
        raise Http404("There is no such figure.")
    return extension
