"""Turns an ELF file into the contents of flash, and finds names in it."""

import functools
import struct
from dataclasses import dataclass
from pathlib import Path

from motebench.boards import Board
from motebench.emulator.errors import EmulationError

MAX_FILE_BYTES = 32 << 20

# Where TinyOS 1, TinyOS 2 and Contiki keep a node's 16-bit address.
ADDRESS_SYMBOLS = (
    "TOS_LOCAL_ADDRESS",
    "TOS_NODE_ID",
    "ActiveMessageAddressC__addr",
    "ActiveMessageAddressC$addr",
    "node_address",
    "node_id",
)


@dataclass(frozen=True)
class MemoryMap:
    """Addresses as the linker gives them."""

    machines: tuple[int, ...]  # e_machine: the official number, and that of old toolchains
    flash: range
    ram: range
    eeprom: range = range(0)
    ignored: range = range(0)  # fuses, lock bits and signature


MEMORY_MAPS = {
    "atmega128": MemoryMap(
        machines=(83, 0x1057),
        flash=range(0x20000),
        ram=range(0x800100, 0x801100),
        eeprom=range(0x810000, 0x811000),
        ignored=range(0x820000, 0x860000),
    ),
    "msp430f1611": MemoryMap(
        machines=(105, 0x1059), flash=range(0x10000), ram=range(0x1100, 0x3900)
    ),
}


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int
    size: int
    is_code: bool


@dataclass(frozen=True)
class Segment:
    address: int
    load_address: int
    data: bytes


@dataclass(frozen=True, eq=False)
class Image:
    flash: bytes
    eeprom: bytes
    stack_limit: int
    segments: tuple[Segment, ...]
    symbols: dict[str, Symbol]

    def flash_for(self, node_id: int | None) -> bytes:
        """With the node's address written into each initialised variable that holds it."""
        if node_id is None:
            return self.flash
        flash = bytearray(self.flash)
        for symbol in filter(None, map(self.symbols.get, ADDRESS_SYMBOLS)):
            for segment in self.segments:
                offset = symbol.address - segment.address
                place = segment.load_address + offset
                if 0 <= offset <= len(segment.data) - 2 and place + 2 <= len(flash):
                    struct.pack_into("<H", flash, place, node_id)
        return bytes(flash)

    def function_at(self, address: int) -> str | None:
        before = [s for s in self.symbols.values() if s.is_code and s.address <= address]
        holding = [s for s in before if address < s.address + s.size]
        labels = before if address < len(self.flash) else []
        nearest = max(holding or labels, key=lambda symbol: symbol.address, default=None)
        return nearest.name if nearest else None


def load_image(path: Path, board: Board) -> Image:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise EmulationError(f"an image may be {MAX_FILE_BYTES >> 20} MiB at most")
        return _parse(content, board.cpu)
    except OSError as error:
        raise EmulationError(f"cannot read {path}: {error.strerror}") from None
    except EmulationError as error:
        raise EmulationError(f"{path}: {error}") from None
    except (ValueError, OverflowError, struct.error, IndexError) as error:
        raise EmulationError(f"{path} is not a whole ELF file: {error}") from None


@functools.lru_cache(maxsize=32)
def _parse(content: bytes, cpu: str) -> Image:
    if not content.startswith(b"\x7fELF"):
        raise EmulationError("it is not an ELF file")
    memory = MEMORY_MAPS[cpu]
    form, kind, machine, *tables = struct.unpack("<4x2s10x2H8x2I8xH2xH2x", _slice(content, 0, 52))
    if form != _LITTLE_ENDIAN_32 or machine not in memory.machines:
        owners = [name for name, other in MEMORY_MAPS.items() if machine in other.machines]
        other = f"the {owners[0]}" if owners and owners[0] != cpu else "another processor"
        raise EmulationError(f"it is built for {other}, not for the {cpu}")
    if kind != _EXECUTABLE:
        raise EmulationError("it has not been linked into a program")
    segment_offset, section_offset, segment_count, section_count = tables
    sections = [_Section(*row) for row in _rows(content, "<10I", section_offset, section_count)]
    loads = [r for r in _rows(content, "<8I", segment_offset, segment_count) if r[0] == _LOAD]
    segments = _segments(content, loads, sections)
    flash, eeprom = bytearray(), bytearray()
    for segment in segments:
        _place(segment, memory, flash, eeprom)
    if not flash:
        raise EmulationError("it holds no code")
    static_end = _static_end(sections, memory)
    symbols = _symbols(content, sections)
    return Image(bytes(flash), bytes(eeprom), static_end & 0xFFFF, segments, symbols)


@dataclass(frozen=True)
class _Section:
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


_LITTLE_ENDIAN_32 = b"\x01\x01"
_EXECUTABLE, _LOAD, _SYMBOL_TABLE, _NO_BITS = 2, 1, 2, 8
_ALLOCATED, _INSTRUCTIONS = 2, 4


def _slice(content: bytes, offset: int, size: int) -> bytes:
    if offset + size > len(content):
        raise ValueError("it is cut short")
    return content[offset : offset + size]


def _rows(content: bytes, layout: str, offset: int, count: int) -> list[tuple[int, ...]]:
    """Tables are unpacked whole: pyelftools would take longer than most emulations do."""
    size = count * struct.calcsize(layout)
    return list(struct.iter_unpack(layout, _slice(content, offset, size)))


def _segments(
    content: bytes, loads: list[tuple[int, ...]], sections: list[_Section]
) -> tuple[Segment, ...]:
    """What a programmer writes: sections, since a segment can also hold the file's headers."""
    if len(loads) > 64 or len(sections) > 4096:
        raise ValueError("it has too many sections")
    if not sections:
        return tuple(Segment(r[2], r[3], _slice(content, r[1], r[4])) for r in loads if r[4])
    found = []
    for section in sections:
        if section.flags & _ALLOCATED and section.kind != _NO_BITS and section.size:
            if section.size > 1 << 17:
                raise EmulationError(f"a section of {section.size} bytes does not fit in flash")
            shifts = (r[3] - r[1] for r in loads if r[1] <= section.offset < r[1] + r[4])
            load_address = section.offset + next(shifts, section.address - section.offset)
            data = _slice(content, section.offset, section.size)
            found.append(Segment(section.address, load_address, data))
    return tuple(found)


def _place(segment: Segment, memory: MemoryMap, flash: bytearray, eeprom: bytearray) -> None:
    address = segment.address if segment.address in memory.eeprom else segment.load_address
    for region, content in ((memory.flash, flash), (memory.eeprom, eeprom)):
        if address in region and address + len(segment.data) <= region.stop:
            start, stop = address - region.start, address - region.start + len(segment.data)
            content.extend(b"\xff" * (stop - len(content)))
            content[start:stop] = segment.data
            return
    if address not in memory.ignored:
        raise EmulationError(f"{len(segment.data)} bytes at {address:#x} do not fit in flash")


def _static_end(sections: list[_Section], memory: MemoryMap) -> int:
    in_ram = [s for s in sections if s.flags & _ALLOCATED and s.address in memory.ram]
    end = max((s.address + s.size for s in in_ram if s.size), default=memory.ram.start)
    if end > memory.ram.stop:
        raise EmulationError(
            f"its variables need {end - memory.ram.stop} bytes more RAM than there is"
        )
    return end


def _symbols(content: bytes, sections: list[_Section]) -> dict[str, Symbol]:
    table = next((section for section in sections if section.kind == _SYMBOL_TABLE), None)
    if table is None:
        return {}
    names = _slice(content, sections[table.link].offset, sections[table.link].size)
    symbols = {}
    for start, address, size, _, _, index in _rows(
        content, "<3I2BH", table.offset, table.size // 16
    ):
        name = names[start : start + 256].partition(b"\0")[0].decode(errors="replace")
        if name and 0 < index < len(sections):
            is_code = bool(sections[index].flags & _INSTRUCTIONS)
            symbols[name] = Symbol(name, address, size, is_code)
    return symbols
