"""Every model by name. Drivers are imported only when opened, so this module is light."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple, cast

from motebench_instruments.clock import Clock
from motebench_instruments.errors import InstrumentError
from motebench_instruments.interfaces import Connection, Meter, Supply, TriggerLine

ENTRY_POINT_GROUP = "motebench.meters"


class Model(NamedTuple):
    """`folder/driver.py` defines the class `name`, and `folder/twin.py` the class `nameTwin`."""

    folder: str
    name: str

    def driver(self) -> Any:
        return resolve_name(f"{__package__}.{self.folder}.driver:{self.name}")

    def twin(self) -> Any:
        return resolve_name(f"{__package__}.{self.folder}.twin:{self.name}Twin")


METERS = {
    "infiniivision": Model("infiniivision", "InfiniiVision"),
    "tektronix": Model("tektronix", "Tektronix"),
    "ds1000z": Model("ds1000z", "DS1000Z"),
    "34401a": Model("agilent_34401a", "Agilent34401A"),
    "34465a": Model("truevolt", "Keysight34465A"),
    "34461a": Model("truevolt", "Keysight34461A"),
    "dmm6500": Model("dmm6500", "DMM6500"),
    "t7": Model("labjack", "T7"),
    "t4": Model("labjack", "T4"),
}
SUPPLIES = {"e3631a": Model("e3631a", "E3631A")}
TRIGGERS = {
    "t7": Model("labjack", "T7Trigger"),
    "t4": Model("labjack", "T4Trigger"),
    "serial": Model("serial_line", "SerialTrigger"),
}


def meter_models() -> list[str]:
    return list(dict.fromkeys([*METERS, *_plugged_in()]))


def open_meter(connection: Connection, clock: Clock, ljm: Any = None) -> Meter:
    """`ljm` stands in for the module `labjack.ljm`; None means the real one."""
    if connection.model.lower() in METERS:
        return cast(Meter, _open(METERS, "meter", connection, clock, ljm))
    entry = _plugged_in().get(connection.model)
    if entry is None:
        raise _unknown("meter", connection.model, meter_models())
    try:
        driver = entry.load()
    except (ImportError, AttributeError) as error:
        raise InstrumentError(
            f"the driver {entry.value} for the meter {entry.name!r} cannot be loaded: {error}"
        ) from error
    return cast(Meter, driver(connection, clock))


def open_supply(connection: Connection, clock: Clock, ljm: Any = None) -> Supply:
    return cast(Supply, _open(SUPPLIES, "supply", connection, clock, ljm))


def open_trigger(connection: Connection, clock: Clock, ljm: Any = None) -> TriggerLine:
    return cast(TriggerLine, _open(TRIGGERS, "trigger", connection, clock, ljm))


def find_model(models: Mapping[str, Model], role: str, name: str) -> Model:
    if name.lower() not in models:
        raise _unknown(role, name, list(models))
    return models[name.lower()]


def _open(
    models: Mapping[str, Model], role: str, connection: Connection, clock: Clock, ljm: Any
) -> Any:
    driver = find_model(models, role, connection.model).driver()
    if getattr(driver, "uses_ljm", False):
        return driver(connection, clock, ljm)
    return driver(connection, clock)


def _plugged_in() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


def _unknown(role: str, name: str, valid: list[str]) -> InstrumentError:
    return InstrumentError(f"unknown {role} model {name!r}; the models are {', '.join(valid)}")
