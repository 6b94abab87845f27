"""Errors that reach the user as one message, without a traceback."""

import difflib
from collections.abc import Iterable


class MotebenchError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""


class CaptureFault(MotebenchError):
    """One capture cannot become a number. Taking it again may succeed."""


class WrongOutput(MotebenchError):
    """The mote's answer differs from the expected one."""


def unknown(kind: str, given: object, choices: Iterable[object]) -> str:
    """The message for a name that does not exist, with the nearest one that does."""
    names = [str(choice) for choice in choices]
    given = str(given)[:200]
    message = f"unknown {kind} {given!r}"
    if not names:
        return message
    nearest = difflib.get_close_matches(given.lower(), names, n=1, cutoff=0)[0]
    listed = f" (choices: {', '.join(names)})" if 1 < len(names) <= 12 else ""
    return f"{message}; the nearest is {nearest!r}{listed}"
