"""The one kind of error that is a user's to mend."""


class RingtraceError(Exception):
    """Its message names the cause in one line. Interfaces show it without a traceback."""
