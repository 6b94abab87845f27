"""The far ends of the programmers' protocols: a MIB510, and the MSP430's boot loader."""

import struct
from collections.abc import Callable, Generator
from functools import reduce
from operator import xor

Script = Generator[int, bytes, None]  # yields how many bytes it awaits


class Loader:
    """`finished` is given the whole flash when the mote leaves programming."""

    def __init__(self, size: int, finished: Callable[[bytes], None]) -> None:
        self.flash = bytearray(b"\xff" * size)
        self._finished = finished
        self.begin()

    def begin(self) -> None:
        self._received = self._reply = b""
        self._script = self._serve()
        self._awaited = next(self._script)

    def receive(self, data: bytes) -> bytes:
        self._received += data
        while len(self._received) >= self._awaited:
            part, self._received = self._received[: self._awaited], self._received[self._awaited :]
            self._awaited = self._script.send(part)
        reply, self._reply = self._reply, b""
        return reply

    def finish(self) -> None:
        self._finished(bytes(self.flash))

    def _serve(self) -> Script:
        raise NotImplementedError

    def _erase(self) -> None:
        self.flash[:] = b"\xff" * len(self.flash)

    def _write(self, address: int, data: bytes) -> None:
        """Writing can only clear bits."""
        for at, byte in zip(range(address, len(self.flash)), data, strict=False):
            self.flash[at] &= byte


class Mib510(Loader):
    """STK500 version 1 (Atmel's AVR061) before an ATmega128, after the MIB510's own prefix."""

    _IN_SYNC, _NO_SYNC, _OK, _UNKNOWN, _END = b"\x14", b"\x15", b"\x10", b"\x12", b" "
    _PREFIX = 0xAA
    _SIGNATURE = b"\x1e\x97\x02"

    def __init__(self, finished: Callable[[bytes], None]) -> None:
        self.fuses = {"low": 0xFF, "high": 0x19, "extended": 0xFD}  # JTAG on, ATmega103 mode
        self._address = 0
        super().__init__(0x20000, finished)

    def _serve(self) -> Script:
        sizes = {"A": 1, "@": 2, "B": 20, "E": 1, "U": 2, "V": 4, "d": 3, "t": 3}
        while True:
            (code,) = yield 1
            if code == self._PREFIX:
                if not (yield 8)[-1]:
                    self.finish()
                self._reply += self._IN_SYNC + self._OK
                continue
            command = chr(code)
            body = yield sizes.get(command, 0)
            if command == "E":
                body += yield max(0, body[0] - 1)
            elif command == "d":
                body += yield int.from_bytes(body[:2])
            if (yield 1) != self._END:
                self._reply += self._NO_SYNC
            elif command in sizes or command in "0PQRu":
                # Unlike an STK500, a MIB510 ends a page that it has read with "in sync".
                last = self._IN_SYNC if command == "t" else self._OK
                self._reply += self._IN_SYNC + self._carry_out(command, body) + last
            else:
                self._reply += self._UNKNOWN

    def _carry_out(self, command: str, body: bytes) -> bytes:
        match command:
            case "A":  # a parameter, such as a version
                return b"\x01"
            case "R":
                self._erase()
            case "U":
                self._address = 2 * int.from_bytes(body, "little")
            case "V":
                return bytes([self._instruction(body)])
            case "d":
                self._write(self._address, body[3:])
            case "t":
                return bytes(self.flash[self._address :][: int.from_bytes(body[:2])])
            case "u":
                return self._SIGNATURE
        return b""

    def _instruction(self, body: bytes) -> int:
        """Serial programming instructions, from the ATmega128's datasheet."""
        reads = {b"\x50\x00": "low", b"\x58\x08": "high", b"\x50\x08": "extended"}
        writes = {b"\xac\xa0": "low", b"\xac\xa8": "high", b"\xac\xa4": "extended"}
        opcode = body[:2]
        if opcode == b"\xac\x80":
            self._erase()
        elif opcode in writes:
            self.fuses[writes[opcode]] = body[3] | (0xFC if writes[opcode] == "extended" else 0)
        elif opcode in reads:
            return self.fuses[reads[opcode]]
        elif body[0] == 0x30:
            return self._SIGNATURE[body[2] % 3]
        return 0


class BootLoader(Loader):
    """The MSP430F1611's serial boot loader, version 1.61 (TI's SLAU319)."""

    _SYNC, _ACK, _NAK = b"\x80", b"\x90", b"\xa0"
    _PASSWORD, _WRITE, _READ, _MASS_ERASE, _VERSION, _BAUD = 0x10, 0x12, 0x14, 0x18, 0x1E, 0x20
    _IDENTITY = b"\xf1\x6c" + bytes(8) + b"\x01\x61" + bytes(4)
    _VECTORS = 0xFFE0

    def __init__(self, finished: Callable[[bytes], None]) -> None:
        super().__init__(0x10000, finished)

    def _serve(self) -> Script:
        self._unlocked = False
        while True:
            if (yield 1) != self._SYNC:
                continue
            self._reply += self._ACK
            header = yield 4
            body, checksum = (yield header[2]), (yield 2)
            sound = header[2] == header[3] >= 4 and header[2] % 2 == 0
            if sound and _checksum(header + body) == checksum:
                self._reply += self._carry_out(header[1], body)
            else:
                self._reply += self._NAK

    def _carry_out(self, command: int, body: bytes) -> bytes:
        address, size = struct.unpack_from("<HH", body)
        if command == self._MASS_ERASE:
            self._erase()
        elif command == self._PASSWORD:
            self._unlocked = body[4:] == self.flash[self._VECTORS :]
        elif not self._unlocked:
            return self._NAK
        elif command == self._WRITE:
            self._write(address, body[4:])
        elif command == self._READ and size <= 250:
            return self._frame(bytes(self.flash[address : address + size]))
        elif command == self._VERSION:
            return self._frame(self._IDENTITY)
        elif command != self._BAUD:
            return self._NAK
        return self._ACK

    def _frame(self, data: bytes) -> bytes:
        frame = self._SYNC + bytes([0, len(data), len(data)]) + data
        return frame + _checksum(frame)


def _checksum(frame: bytes) -> bytes:
    return bytes(reduce(xor, frame[start::2], 0xFF) for start in (0, 1))
