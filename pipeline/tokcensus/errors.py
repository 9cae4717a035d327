"""The one error that users see as a message and not as a traceback."""


class TokcensusError(Exception):
    """Something the user can act on; the text names the cause."""
