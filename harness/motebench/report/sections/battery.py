"""How long a battery lasts when each packet costs one of these operations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pydantic import Field

from motebench.analysis.uncertainty import Estimate
from motebench.experiment.levels import Level
from motebench.experiment.model import Battery
from motebench.formatting import with_interval
from motebench.report.derived import capacity_c
from motebench.report.document import DASH, Block, Bullets, Cell, Column, Paragraph, Table
from motebench.report.results import (
    PointResult,
    Results,
    distinguishing,
    estimate_cell,
    grouped,
    title_of,
)
from motebench.report.section import BaseSection
from motebench.settings_file import Name, OneOrMore
from motebench.settings_file import Table as SettingsTable

DAY_S = 86_400
YEAR_S = 365.25 * DAY_S
SHELF_YEARS = 10  # what makers claim for alkaline cells


class Scenario(SettingsTable):
    """What the mote does besides the operation."""

    title: str
    packet: dict[Name, OneOrMore[Level]] = Field(default={})  # picks the point that sends it
    listens: bool = False  # between packets it is in that point's idle state, not asleep


@dataclass(frozen=True)
class Drain:
    """The mote without the operation."""

    title: str
    battery: Battery
    idle_a: Estimate
    packet_c: Estimate
    packet_s: Estimate

    def mean_a(self, operation: PointResult | None = None) -> Estimate | None:
        """None if the work does not fit between two packets."""
        charge, busy = self.packet_c, self.packet_s
        if operation:
            rows = operation.rows
            busy += rows["duration"].estimate
            standing = self.idle_a - rows["idle_current"].estimate  # goes on during the operation
            charge += rows["charge"].estimate + standing * rows["duration"].estimate
        if busy.value > self.battery.interval_s:
            return None
        leak_a = capacity_c(self.battery) * self.battery.self_discharge / 100 / YEAR_S
        return self.idle_a + (charge - self.idle_a * busy) / self.battery.interval_s + leak_a

    def cells(self, operation: PointResult | None) -> tuple[Cell, Cell]:
        mean_a, without_a = self.mean_a(operation), self.mean_a()
        if not mean_a or not without_a:
            return DASH, DASH
        life = estimate_cell(Estimate(capacity_c(self.battery)) / mean_a, DAY_S)
        return life, estimate_cell((mean_a - without_a) / mean_a, 0.01) if operation else DASH

    def __str__(self) -> str:
        text = f"{self.title}: {with_interval(self.idle_a, 'A')} between packets"
        if not self.packet_c.value:
            return f"{text}, and nothing for the radio."
        packet = with_interval(self.packet_c, "C"), with_interval(self.packet_s, "s")
        return "{}, and {} in {} to send one.".format(text, *packet)


class Section(BaseSection):
    rows: OneOrMore[Name] = ()
    scenarios: OneOrMore[Scenario] = Field(default=(Scenario(title="Asleep"),), min_length=1)

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        points = [p for p in points if p.entry.computes and "charge" in p.rows]
        for same_target in grouped(points, ["target"]).values():
            if drains := list(self._drains(results, same_target[0])):
                yield Paragraph(_model(results.battery, same_target[0].label("target")))
                yield Bullets([str(drain) for drain in drains])
                yield self._table(results, same_target, drains)

    def _drains(self, results: Results, operation: PointResult) -> Iterator[Drain]:
        """A scenario whose packet was not measured on this target is left out."""
        asleep_a = operation.rows["idle_current"].estimate
        for scenario in self.scenarios:
            common = scenario.title, results.battery
            if not scenario.packet:
                yield Drain(*common, asleep_a, Estimate(0), Estimate(0))
                continue
            senders = results.select({**scenario.packet, "target": [operation.entry.target]})
            if rows := next((sender.rows for sender in senders if sender.rows), None):
                idle_a = rows["idle_current"].estimate if scenario.listens else asleep_a
                yield Drain(*common, idle_a, rows["charge"].estimate, rows["duration"].estimate)

    def _table(self, results: Results, points: list[PointResult], drains: list[Drain]) -> Table:
        names = [*self.rows, *distinguishing(points, self.rows)] or ["task"]
        columns = [Column((title_of(name),), numeric=False) for name in names]
        columns += [
            Column((d.title, head)) for d in drains for head in ("Life (days)", "Share (%)")
        ]
        labels = [Cell("No operation"), *[Cell("")] * len(names[1:])]
        rows = [[*labels, *(cell for drain in drains for cell in drain.cells(None))]]
        for point in sorted(points, key=lambda point: point.rows["charge"].estimate.value):
            cells = (cell for drain in drains for cell in drain.cells(point))
            rows.append([*(Cell(point.label(name)) for name in names), *cells])
        battery = results.battery
        text = (
            f"{self.caption or 'Battery life.'} A packet goes every {battery.interval_s:,.6g} s, "
            f"on {battery.capacity_mah:,.6g} mAh. The share is the operation's part of all that "
            "drains the battery."
        )
        lives = [cell for row in rows for cell in row[len(names) :: 2]]
        if DASH in lives:
            text += " A life is missing where the work takes longer than the interval."
        if max(life.value or 0 for life in lives) * DAY_S > SHELF_YEARS * YEAR_S:
            text += f" Past about {SHELF_YEARS} years, the cells' age ends their life first."
        return Table(results.caption(text, points), columns, rows)


def _model(battery: Battery, target: str) -> str:
    return (
        f"The model is one mote ({target}) that sends a packet every {battery.interval_s:,.6g} s "
        "and does the operation once for each. It senses, receives and forwards nothing. Its "
        f"battery gives {battery.capacity_mah:,.6g} mAh at a steady voltage, and loses "
        f"{battery.self_discharge:g}% of that a year by itself. The intervals do not cover these "
        "assumptions. What else the mote spends is taken from this run:"
    )
