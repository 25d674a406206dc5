"""The researcher's REST API. It calls what the pages call."""
