"""The one exception that users are meant to read."""


class EarpanelError(Exception):
    """Input that cannot be used. The message names the file, the place and the cause."""
