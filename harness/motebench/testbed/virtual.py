"""The virtual bench: the emulator behind twins of the instruments, and the real drivers."""

from contextlib import ExitStack
from functools import partial
from random import Random

from motebench.analysis.capture import Truth
from motebench.boards import Board
from motebench.firmware import Image
from motebench.mote import Link
from motebench.mote.emulated import EmulatedLink
from motebench.testbed.bench import Bench, Wiring
from motebench.testbed.emulated_wires import EmulatedWires
from motebench.testbed.spec import Testbed
from motebench_instruments.virtual import VirtualRack


class VirtualBench(Bench):
    """Each `load` starts afresh, so a capture depends on its seed and on nothing before it."""

    def __init__(self, testbed: Testbed, seed: int, exits: ExitStack) -> None:
        self.wires = EmulatedWires()
        exits.callback(self.wires.close)
        meter = testbed.meter
        self.rack = rack = exits.enter_context(
            VirtualRack(
                meter.model,
                self.wires,
                self.wires,
                seed,
                testbed.virtual.systematic_errors,
                meter.shunt_ohm,
                meter.shunt_tolerance,
                meter.options,
            )
        )
        wiring = Wiring(rack.meter, rack.supply, rack.trigger, rack.ljm)
        super().__init__(testbed, wiring, self.wires, exits)

    def load(self, image: Image, board: Board, seed: int, with_peer: bool) -> None:
        self.meter.forget()
        self.wires.load(image, board, seed, 1 + with_peer)
        self.rack.reseed(seed)
        random = Random(f"faults {seed}")
        if random.random() < self.testbed.virtual.fault_rate:
            self._go_wrong(random)

    def _go_wrong(self, random: Random) -> None:
        """The mote resets or hangs during its task, or one of the meter's records is spoilt."""
        node, kind = self.wires.nodes[0], random.random()
        if kind < 0.4:
            mishap = node.reset if kind < 0.25 else partial(node.set_power, False)
            self.wires.after_trigger(random.uniform(0, 0.03), mishap)
            return
        fault = random.choice(sorted(self.rack.faults - {"current_limit"}))
        self.rack.inject(fault, spare=random.randrange(3))

    def link(self, peer: bool = False) -> Link:
        return EmulatedLink(self.wires.network, self.wires.nodes[peer])

    def window_cycles(self, triggered: bool = True) -> int:
        return self._window(triggered)[2]

    def truth(self, idle_start_s: float, idle_end_s: float) -> Truth:
        start_s, end_s, _ = self._window()
        charge, energy = self._charge_and_energy(start_s, end_s)
        sampled = self.wires.sampled_during(idle_start_s, idle_end_s)
        idle_start_s, idle_end_s = self.wires.whole_cycles_in(*sampled)
        idle_charge, idle_energy = self._charge_and_energy(idle_start_s, idle_end_s)
        idle_s = idle_end_s - idle_start_s
        return Truth(energy, charge, end_s - start_s, idle_energy / idle_s, idle_charge / idle_s)

    def _window(self, triggered: bool = True) -> tuple[float, float, int]:
        return self.wires.last_window(not (triggered and self.meter.triggers_on_falling_edge_only))

    def _charge_and_energy(self, start_s: float, end_s: float) -> tuple[float, float]:
        charge, squared = self.wires.integrals(start_s, end_s)
        return charge, self.rack.true_supply_v * charge - self.rack.true_burden_ohm * squared
