"""One reading of a sensor, through the operating system's own driver."""

from collections.abc import Iterable
from random import Random

from motebench.errors import CaptureFault, WrongOutput
from motebench.tasks.model import Call, Code, Fields, Levels, Task, Trial

LIGHT_READ, SHT11_HUMIDITY, SHT11_TEMPERATURE = range(0x10, 0x13)  # system_tasks.h


class SensingTask(Task):
    idle_s = 0.25
    slack_s = 0.002  # a warm-up starts anywhere in a timer tick

    def __init__(self, target: str, name: str, title: str, task_id: int, bits: int) -> None:
        self.target, self.name, self.title = target, name, title
        self._task_id, self._bits = task_id, bits
        # Contiki converts all the time, so a reading there is a register load.
        self.computes = (target, task_id) == ("telosb-contiki", LIGHT_READ)

    def code(self, levels: Levels) -> Code:
        return Code("sensors", features=frozenset({"sensors"}))

    def trial(self, levels: Levels, random: Random) -> Trial:
        return Trial(Call(self._task_id))

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        if not output:
            raise CaptureFault(f"{self.name}: the sensor did not answer")
        reading = int.from_bytes(output[0], "little")
        if reading >> self._bits:
            raise WrongOutput(f"{self.name} read {reading}, which is no {self._bits}-bit value")


def tasks(target: str) -> Iterable[Task]:
    on_telosb = target.startswith("telosb")
    yield SensingTask(target, "light.read", "Light reading", LIGHT_READ, 12 if on_telosb else 10)
    if on_telosb:
        yield SensingTask(target, "sht11.humidity", "Humidity reading", SHT11_HUMIDITY, 12)
        yield SensingTask(target, "sht11.temperature", "Temperature reading", SHT11_TEMPERATURE, 14)
