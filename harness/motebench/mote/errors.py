"""What can go wrong between the host and a mote."""

from motebench.errors import CaptureFault, MotebenchError


class MoteReset(CaptureFault):
    """The mote started again in the middle of a job."""


class MoteSilent(CaptureFault):
    """No answer came in time."""


class GarbledFrame(CaptureFault):
    """Bytes came, but no intact answer."""


class Refused(MotebenchError):
    """The mote will not run this call."""
