"""One replicate of a network: the motes' raw serial logs, and what they were told."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from pydantic import TypeAdapter

from motebench.errors import CaptureFault
from motebench.mote import GarbledFrame, MoteReset, MoteSilent, Reply
from motebench.mote.protocol import Decoder, Kind, Message, unpack_result
from motebench.storage.captures import read_checked, stored_files
from motebench.storage.run import Run

RECORD = ord("l")  # the kind of frame that `Scenario.log` writes


@dataclass(frozen=True)
class MoteLog:
    address: int
    role: str
    serial: bytes = b""  # all that the mote wrote, from its orders to its last reply
    supply_j: float | None = None  # over the same time; only the emulator knows these two
    radiated_j: float | None = None

    def records(self, kind: int, layout: str) -> list[tuple[Any, ...]]:
        """Each record of one kind, unpacked as little-endian `struct` fields."""
        chosen = (m.data for m in self._messages if (m.kind, m.sequence) == (RECORD, kind))
        return [struct.unpack(f"<{layout}", data) for data in chosen]

    @property
    def reply(self) -> Reply:
        """It has the stack's depth, and in `tick_s` the unit of `Scenario.now`."""
        return unpack_result(next(m.data for m in self._messages if m.kind == Kind.RESULT))

    @cached_property
    def _messages(self) -> list[Message]:
        """The last reply counts the records, so none can be lost unseen."""
        messages = Decoder().feed(self.serial)
        kinds = [message.kind for message in messages]
        if Kind.BOOTED in kinds:
            raise MoteReset(f"mote {self.address} reset during the run; check its supply")
        if Kind.RESULT not in kinds:
            raise MoteSilent(f"mote {self.address} did not report the end of the run")
        (count,) = unpack_result(messages[kinds.index(Kind.RESULT)].data).fields
        if lost := int.from_bytes(count, "little") - kinds.count(RECORD):
            raise GarbledFrame(f"{lost} of mote {self.address}'s records were lost on its line")
        return messages


@dataclass(frozen=True)
class Recording:
    task: str
    levels: dict[str, int | str]
    seed: int
    duration_s: float  # of the script
    bench_s: float
    facts: dict[str, Any]
    rom_bytes: int  # of the whole image
    ram_bytes: int
    motes: list[MoteLog] = field(default_factory=list)
    packets: bytes = b""  # a pcap file of the air, from the emulator
    packets_left_out: int = 0

    def with_role(self, role: str) -> list[MoteLog]:
        return [mote for mote in self.motes if mote.role == role]

    def check(self) -> None:
        """Raises `CaptureFault` unless every mote's log is whole."""
        for mote in self.motes:
            if not mote.reply.duration_s:
                raise CaptureFault(f"mote {mote.address} did not run")


_RECORDING = TypeAdapter(Recording)


def encode_recording(recording: Recording) -> bytes:
    streams = {f"serial/{mote.address}": mote.serial for mote in recording.motes}
    buffer = io.BytesIO()
    with h5py.File(buffer, "w") as file:
        for name, data in (streams | {"packets": recording.packets}).items():
            packed = "gzip" if len(data) > 4096 else None
            file.create_dataset(name, data=np.frombuffer(data, np.uint8), compression=packed)
        motes = [replace(mote, serial=b"") for mote in recording.motes]
        meta = _RECORDING.dump_json(replace(recording, motes=motes, packets=b""))
        file.attrs["meta"] = meta.decode()
    return buffer.getvalue()


def read_recording(path: Path) -> Recording:
    with h5py.File(io.BytesIO(read_checked(path))) as file:
        bare = _RECORDING.validate_json(file.attrs["meta"])
        motes = [replace(m, serial=file[f"serial/{m.address}"][:].tobytes()) for m in bare.motes]
        return replace(bare, motes=motes, packets=file["packets"][:].tobytes())


def recordings(run: Run, point: str) -> Iterator[Recording]:
    """One at a time, in order."""
    return map(read_recording, stored_files(run.point_folder(point)).values())
