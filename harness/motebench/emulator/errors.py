from motebench.errors import MotebenchError


class EmulationError(MotebenchError):
    """An image cannot be loaded, or did something that the chip cannot survive."""
