"""What can go wrong with an instrument."""


class InstrumentError(Exception):
    """A fault that retrying will not cure, such as a wrong model or a refused setting."""


class BadRecord(InstrumentError):
    """A record with a gap, too few samples or an unreadable reply. It may be taken again."""


class Overload(BadRecord):
    """The signal left the range."""


class NoTrigger(BadRecord):
    """The marker's edge never reached the meter."""


class LinkLost(BadRecord):
    """A time-out or a dropped connection. The driver reconnects on its next call."""
