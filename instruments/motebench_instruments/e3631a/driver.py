"""For the commands, see the E3631A User's Guide. One switch serves all three outputs."""

from typing import ClassVar

from motebench_instruments.clock import Clock
from motebench_instruments.e3631a.datasheet import OUTPUTS, SETTLING_S
from motebench_instruments.errors import InstrumentError, LinkLost
from motebench_instruments.interfaces import Connection, Voltage
from motebench_instruments.options import OneOf, Option, read_options
from motebench_instruments.scpi.link import LINK_OPTIONS, SERIAL_OPTIONS, Link
from motebench_instruments.scpi.session import Session

_CONSTANT_CURRENT, _CONSTANT_VOLTAGE = 1, 2


class E3631A:
    valid_options: ClassVar[dict[str, Option]] = {
        **LINK_OPTIONS,
        **SERIAL_OPTIONS,
        "output": OneOf("P6V", tuple(OUTPUTS)),
    }

    def __init__(self, connection: Connection, clock: Clock) -> None:
        options = read_options(connection, self.valid_options)
        self._clock = clock
        self._output = OUTPUTS[options["output"]]
        self._number = list(OUTPUTS).index(options["output"]) + 1
        self._link = Link(connection.address, options, clock, "E3631A supply", r"^[^,]*,\s*E3631A")
        self.identity = self._link.identity
        self._scpi = Session(self._link)
        self._closed = False
        try:
            self._scpi.reset()  # which also sets the unused outputs to 0 V
        except BaseException:
            self._link.close()
            raise

    def switch_on(self, volts: float, limit_a: float) -> None:
        if not (0 < volts <= self._output.most_v and 0 < limit_a <= self._output.most_a):
            raise InstrumentError(
                f"this output of the E3631A gives up to {self._output.most_v} V and "
                f"{self._output.most_a} A, not {volts:g} V and {limit_a:g} A"
            )
        self._set_afresh({"INST:NSEL": self._number, "CURR": float(limit_a), "VOLT": float(volts)})
        self._set_afresh({"OUTP": 1})
        self._clock.sleep(SETTLING_S)

    def switch_off(self) -> None:
        try:
            self._set_afresh({"OUTP": 0})
        except LinkLost:  # the second try reconnects
            self._set_afresh({"OUTP": 0})
        self._clock.sleep(SETTLING_S)

    def voltage(self) -> Voltage:
        self._scpi.check_undisturbed()
        mode = self._scpi.integer(f":STAT:QUES:INST:ISUM{self._number}:COND?")
        if mode & _CONSTANT_CURRENT:
            raise InstrumentError(
                "the E3631A is in its current limit: look for a short circuit, or raise the limit"
            )
        if not mode & _CONSTANT_VOLTAGE:
            raise InstrumentError("the E3631A's output is off or unregulated")
        volts, output = self._scpi.number(":MEAS:VOLT?"), self._output
        return Voltage(volts, output.gain * abs(volts) + output.offset_v + output.resolution_v / 2)

    def close(self) -> None:
        """Raises if the output may still be on."""
        if self._closed:
            return
        self._closed = True
        try:
            self.switch_off()
        except InstrumentError as error:
            raise InstrumentError(f"the supply's output may still be on: {error}") from error
        finally:
            self._scpi.close()

    def _set_afresh(self, settings: dict[str, int | float]) -> None:
        """What a supply was last told is no evidence of what it does now."""
        self._scpi.forget(settings)
        self._scpi.apply(settings)
