"""Who hears whom, and how strongly."""

import math
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from motebench.errors import MotebenchError

# Importing numpy takes as long as emulating a large network, so it waits until it is needed.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_NODES = 2048
OPEN_GAIN_DB = -60.0  # between any two nodes of a network without a medium
WEAKEST_GAIN_DB = -125.0  # weaker links lie far under the noise at any power, and are dropped
LINK = struct.Struct("If")  # the receiver, and the gain in dB


@dataclass(frozen=True, eq=False)
class Medium:
    """Nodes are numbered from 0 in the order in which they are added to the network.

    Fading is normal in dB, seeded by the network, the same both ways, and independent after
    twice `fading_time_s`.
    """

    gain_db: "NDArray[np.float64]"  # [sender, receiver]; -inf where there is no link
    fading_db: float = 0.0
    fading_time_s: float = 10.0

    def __post_init__(self) -> None:
        _check_range("fading_db", self.fading_db, 0, 30)
        _check_range("fading_time_s", self.fading_time_s, 1e-3, 1e6)

    @classmethod
    def from_positions(
        cls,
        positions_m: Sequence[Sequence[float]],
        *,
        exponent: float = 3.0,
        loss_at_1m_db: float = 55.0,
        shadowing_db: float = 0.0,
        fading_db: float = 0.0,
        fading_time_s: float = 10.0,
        seed: int = 0,
    ) -> "Medium":
        """Log-distance path loss, with normal shadowing that is the same both ways."""
        import numpy as np

        _check_size(len(positions_m))
        _check_range("exponent", exponent, 1, 10)
        _check_range("loss_at_1m_db", loss_at_1m_db, 0, 200)
        _check_range("shadowing_db", shadowing_db, 0, 30)
        if {len(position) for position in positions_m} not in ({2}, {3}):
            raise MotebenchError("positions must all be (x, y) or all be (x, y, z), in metres")
        points = np.array(positions_m, dtype=float)
        if not np.isfinite(points).all():
            raise MotebenchError("positions must be finite")
        squared = sum(np.subtract.outer(axis, axis) ** 2 for axis in points.T)
        loss_db = loss_at_1m_db + 5 * exponent * np.log10(np.maximum(squared, 0.01))
        if shadowing_db:
            # Drawn row by row, so that one more node changes no link among the others.
            pairs = np.tril_indices(len(points), -1)
            draws = np.random.default_rng(seed % 2**64).normal(0, shadowing_db, len(pairs[0]))
            loss_db[pairs] += draws
            loss_db[pairs[::-1]] += draws
        np.fill_diagonal(loss_db, np.inf)
        return cls(-np.maximum(loss_db, 0), fading_db, fading_time_s)

    @classmethod
    def from_links(
        cls,
        count: int,
        loss_db: Mapping[tuple[int, int], float],
        *,
        fading_db: float = 0.0,
        fading_time_s: float = 10.0,
    ) -> "Medium":
        """Path loss by (sender, receiver). A link listed one way only is the same both ways."""
        import numpy as np

        _check_size(count)
        gain_db = np.full((count, count), -np.inf)
        for (sender, receiver), loss in loss_db.items():
            link = f"link {sender} to {receiver}"
            if sender == receiver or not (0 <= sender < count and 0 <= receiver < count):
                raise MotebenchError(f"{link} must join two of the nodes 0 to {count - 1}")
            _check_range(f"the loss of {link}, in dB,", loss, 0, math.inf)
            gain_db[sender, receiver] = -loss
            if (receiver, sender) not in loss_db:
                gain_db[receiver, sender] = -loss
        return cls(gain_db, fading_db, fading_time_s)

    def __len__(self) -> int:
        return len(self.gain_db)

    def links_from(self, sender: int) -> bytes:
        gains = self.gain_db[sender]
        (receivers,) = (gains >= WEAKEST_GAIN_DB - 2 * self.fading_db).nonzero()
        return b"".join(map(LINK.pack, receivers.tolist(), gains[receivers].tolist()))

    def unreachable(self, max_loss_db: float, root: int = 0) -> list[int]:
        """The nodes with no path to `root` over links that are this good in both directions."""
        import numpy as np

        usable = np.minimum(self.gain_db, self.gain_db.T) >= -max_loss_db
        reached = frontier = np.arange(len(self)) == root
        while frontier.any():
            frontier = usable[frontier].any(axis=0) & ~reached
            reached = reached | frontier
        return [int(node) for node in np.flatnonzero(~reached)]


def _check_size(count: int) -> None:
    if not 1 <= count <= MAX_NODES:
        raise MotebenchError(f"a network has 1 to {MAX_NODES} nodes, not {count}")


def _check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise MotebenchError(f"{name} must be from {low:g} to {high:g}, not {value:g}")
