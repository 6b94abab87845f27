"""The CC2420, against its datasheet and outside known answers."""

import binascii
import json
from pathlib import Path

import pytest
from pytest import approx

from motebench.emulator import Medium
from support.msp430.running import FAST_HZ, c_bytes, run, run_together

VECTORS = Path(__file__).parents[1] / "vectors"
CPU_MA = 0.5 * FAST_HZ / 1e6
BYTE_S = 32e-6
PAN, OWN = [0x22, 0], [2, 0]
LISTEN = f"radio_start(); RADIO(0xE8, 0x80, {c_bytes(PAN + OWN)}); RADIO(SRXON);"
DRAIN = "wait_ticks(600); while (FIFO) RADIO_READ(1, RXFIFO | READ);"


def frame(destination=OWN, pan=PAN, ack=False, payload=b"hello"):
    return bytes([0x61 if ack else 0x41, 0x88, 7, *pan, *destination, 1, 0, *payload])


def queue(data, extra=2):
    return f"RADIO(SFLUSHTX); RADIO(TXFIFO, {c_bytes([len(data) + extra, *data])});"


def sender(data, setup="", ticks=100):
    return f"radio_start(); {setup} {queue(data)} wait_ticks({ticks}); RADIO(STXON);"


def checksum(data):
    """The ITU-T CRC, lowest bit first, from the standard library's highest-bit-first one."""
    crc = binascii.crc_hqx(bytes(int(f"{byte:08b}"[::-1], 2) for byte in data), 0)
    return int(f"{crc:016b}"[::-1], 2).to_bytes(2, "little")


def test_start_up_times_and_currents():
    rest = "wait_ticks(30); MARK();"
    result = run(f"""fast_clock(); spi_start(); MARK(); {rest} P4OUT |= BIT5 | BIT6; {rest}
        RADIO(0x1D, 0, 24); RADIO(SXOSCON); while (!CCA) continue; MARK();
        RADIO(SRXON); while (!(RADIO(SNOP) & RSSI_VALID)) continue; MARK();
        RADIO_READ(2, 0x1E | READ); RADIO(SXOSCOFF); {rest}""")
    assert result.values == [0x23, 0x3D]
    assert result.intervals[2:4] == approx([1e-3 + 60e-6, 320e-6 + 40e-6], abs=30e-6)
    radio_ma = [current - CPU_MA - 0.0095 for current in result.currents_ma]
    assert radio_ma == approx([0.00002, 0.020, 0.426, 18.8, 0.020], abs=1e-4)


@pytest.mark.parametrize(("level", "dbm", "ma"), [(31, 0, 17.4), (3, -25, 8.5), (13, -8.5, 11.85)])
def test_frame_on_the_air(level, dbm, ma):
    watch = "MARK(); while (!SFD) continue; MARK(); while (SFD) continue; MARK();"
    result, (burst,) = run_together(sender(frame(), f"RADIO(0x15, 0xA0, {0xE0 + level});") + watch)
    assert burst.data == bytes([0, 0, 0, 0, 0xA7, 16]) + frame() + checksum(frame())
    assert (burst.frequency_hz, burst.power_dbm) == (2405e6, dbm)
    assert result.intervals == approx([192e-6 + 5 * BYTE_S, 17 * BYTE_S], abs=15e-6)
    assert result.marks[2] == approx(burst.end_s, abs=4e-6)
    assert result.currents_ma == approx([ma + CPU_MA] * 2, abs=0.011)
    assert result.current_ma(0.09) == approx(18.8, abs=0.02)


def test_receiver_gets_the_frame_with_its_trailer():
    watch = "while (CCA) continue; MARK(); while (!FIFO) continue; MARK();"
    watch += "while (!FIFOP) continue; MARK(); while (!CCA) continue; MARK();"
    _, receiver, (burst,) = run_together(sender(frame()), LISTEN + watch + DRAIN + "put(FIFOP);")
    *data, rssi, quality, fifop = receiver.values
    assert bytes(data) == bytes([16]) + frame()
    assert (rssi - 256 - 45, quality >> 7, fifop) == (-60, 1, 0)
    delays = [2 * BYTE_S, 6 * BYTE_S, 22 * BYTE_S, 24 * BYTE_S]
    assert list(receiver.marks - burst.start_s) == approx(delays, abs=5e-6)


@pytest.mark.parametrize(
    ("data", "setup", "accepted"),
    [
        (frame([0xFF, 0xFF], [0xFF, 0xFF]), "", True),
        (frame([3, 0]), "", False),
        (frame(pan=[0x23, 0]), "", False),
        (frame([3, 0]), "RADIO(0x11, 0x02, 0xE2);", True),
        (frame(), "RADIO(0x18, 0x41, 0x6A); RADIO(SRXON);", False),
        (frame(), "RADIO(SRFOFF);", False),
    ],
)
def test_only_frames_for_this_receiver_arrive(data, setup, accepted):
    _, receiver, _ = run_together(sender(data), LISTEN + setup + DRAIN)
    assert bytes(receiver.values[1:-2]) == (data if accepted else b"")


@pytest.mark.parametrize(
    ("reaction", "control"),
    [("RADIO(0x11, 0x0A, 0xF2);", 0x02), ("while (!FIFO) continue; RADIO(SACKPEND);", 0x12)],
)
def test_acknowledgement_follows_after_twelve_symbols(reaction, control):
    first, _, (data, ack) = run_together(sender(frame(ack=True)) + DRAIN, LISTEN + reaction)
    assert ack.start_s - data.end_s == approx(192e-6)
    assert first.values[:4] == [5, control, 0, 7]
    assert first.values[5] & 0x80


@pytest.mark.parametrize(("ticks", "senders"), [(120, [0]), (400, [0, 1])])
def test_send_if_clear(ticks, senders):
    second = f"{LISTEN} {queue(frame())} wait_ticks({ticks + 30}); RADIO(STXONCCA);"
    *_, bursts = run_together(sender(frame(payload=bytes(100))), second)
    assert [burst.node for burst in bursts] == senders


@pytest.mark.parametrize(("interferer_loss_db", "good"), [(50, False), (75, True)])
def test_a_stronger_frame_ruins_the_one_being_received(interferer_loss_db, good):
    medium = Medium.from_links(3, {(0, 2): 60, (1, 2): interferer_loss_db})
    long = sender(frame(payload=bytes(80)))
    *_, receiver, _ = run_together(long, sender(frame(), ticks=170), LISTEN + DRAIN, medium=medium)
    assert (len(receiver.values), receiver.values[-1] >> 7) == (92, good)


@pytest.mark.parametrize(("loss_db", "fewest", "most"), [(93, 40, 40), (97.3, 3, 36), (102, 0, 0)])
def test_sensitivity(loss_db, fewest, most):
    repeat = "for (int i = 1; i < 40; i++) { wait_ticks(60); RADIO(STXON); }"
    count = """for (;;) { while (!FIFOP) continue;
        if (RADIO(RXFIFO | READ, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) & 0x80) put(1);
        RADIO(SFLUSHRX); }"""
    medium = Medium.from_links(2, {(0, 1): loss_db})
    _, receiver, _ = run_together(sender(frame()) + repeat, LISTEN + count, medium=medium)
    assert fewest <= len(receiver.values) <= most


def test_overflow_and_underflow():
    twice = sender(frame(payload=bytes(80))) + "wait_ticks(130); RADIO(STXON); wait_ticks(130);"
    starve = "RADIO(TXFIFO, 20, 1); RADIO(STXON); wait_ticks(60); put(RADIO(SNOP) & UNDERFLOW);"
    pins = "put(!!FIFO); put(FIFOP);"
    first, second, _ = run_together(
        twice + starve + "RADIO(SFLUSHTX); put(RADIO(SNOP) & UNDERFLOW);",
        f"{LISTEN} wait_ticks(800); {pins} RADIO(SFLUSHRX); {pins}",
    )
    assert first.values == [0x20, 0]
    assert second.values == [0, 1, 0, 0]


def vectors(name):
    found = json.loads((VECTORS / f"{name}.json").read_text())["vectors"]
    return [
        {key: bytes.fromhex(text) for key, text in vector.items() if isinstance(text, str)}
        for vector in found
    ]


def write_ram(address, data):
    return f"RADIO({0x80 | address & 0x7F}, {address >> 1 & 0xC0}, {c_bytes(data)});"


def security(mode, key, nonce=bytes(16), clear=0, mic=4, head=0):
    """Sends with key 1 and receives with key 0."""
    places = [(0x100, key), (0x130, key), (0x110, nonce), (0x140, nonce)]
    control = f"RADIO(0x19, {head}, {0x40 | (mic - 2) // 2 << 2 | mode});"
    control += f"RADIO(0x1A, {clear}, {clear});"
    return "".join(write_ram(address, data[::-1]) for address, data in places) + control


WAIT = "while (RADIO(SNOP) & ENC_BUSY) continue;"
CBC_MAC, CTR, CCM = 1, 2, 3


def secured(data, mic):
    return (
        f"{queue(data, mic + 2)} RADIO(STXENC); {WAIT} RADIO_READ({len(data) + mic}, 0x81, 0x20);"
    )


def test_stand_alone_aes_known_answers():
    chosen = vectors("aes128")[:12]
    body = "".join(
        f"{write_ram(0x130, vector['key'][::-1])} {write_ram(0x120, vector['plaintext'])}"
        f"RADIO(SAES); {WAIT} RADIO_READ(16, 0xA0, 0xA0);"
        for vector in chosen
    )
    expected = b"".join(vector["ciphertext"] for vector in chosen)
    assert bytes(run("radio_start();" + body).values) == expected


@pytest.mark.parametrize("vector", vectors("ccm-aes128"))
def test_ccm_known_answers_both_ways(vector):
    header, plain, tag = vector["header"], vector["plaintext"], vector["tag"]
    nonce = bytes([0x09 if header else 0x01]) + vector["nonce"] + b"\0\1"
    sealed = header + vector["ciphertext"] + tag
    forged = sealed[:-2] + bytes([sealed[-2] ^ 1]) + sealed[-1:]
    body = "radio_start();" + security(CCM, vector["key"], nonce, len(header), len(tag))
    body += secured(header + plain, len(tag))
    for data in (sealed, forged):
        body += f"RADIO(RXFIFO, {len(data) + 2}, {c_bytes(data)}, 0, 0); RADIO(SRXDEC); {WAIT}"
        body += f"RADIO_READ({len(data)}, RXFIFO | READ, 0); RADIO(RXFIFO | READ, 0, 0);"
    opened = header + plain + tag[:-1] + b"\x00"
    refused = header + plain + forged[-len(tag) : -1] + b"\xff"
    assert bytes(run(body).values) == sealed + opened + refused


def test_counter_mode_on_the_air_gives_ccms_ciphertext():
    vector = vectors("ccm-aes128")[-1]
    setup = security(CTR, vector["key"], b"\1" + vector["nonce"] + b"\0\1", clear=3)
    again = "wait_ticks(200); RADIO(STXON);"
    _, bursts = run_together(sender(b"abc" + vector["plaintext"], setup) + again)
    assert [burst.data[6:-2] for burst in bursts] == [b"abc" + vector["ciphertext"]] * 2


@pytest.mark.parametrize("head", [0, 1])
def test_cbc_mac_chains_known_answers(head):
    """A second block of plaintext XOR ciphertext leads back to the same ciphertext."""
    vector = vectors("aes128")[0]
    plain, cipher = vector["plaintext"], vector["ciphertext"]
    data = plain + bytes(a ^ b for a, b in zip(plain, cipher, strict=True))
    if head:  # AES of the length and 15 bytes, from the stand-alone engine
        body = write_ram(0x120, bytes([15]) + plain[:15]) + f"RADIO(SAES); {WAIT}"
        body += "RADIO_READ(16, 0xA0, 0xA0);" + secured(plain[:15], 16)
    else:
        body = secured(data, 16)
    setup = "radio_start();" + security(CBC_MAC, vector["key"], mic=16, head=head)
    values = bytes(run(setup + body).values)
    assert values[-16:] == (values[:16] if head else cipher)


@pytest.mark.parametrize(
    ("mode", "clear", "size", "mic", "microseconds"),
    [(0, 0, 16, 0, 14), (CTR, 0, 15, 0, 99), (CBC_MAC, 0, 113, 12, 99), (CCM, 50, 117, 8, 222)],
)
def test_engine_takes_the_datasheets_times(mode, clear, size, mic, microseconds):
    setup = security(mode, bytes(16), clear=clear, mic=mic or 4, head=1)
    setup += queue(bytes(size), mic + 2)
    body = f"radio_start(); {setup} P4OUT &= ~BIT2; spi({'STXENC' if mode else 'SAES'}); MARK();"
    result = run(body + "while (spi(SNOP) & ENC_BUSY) continue; MARK();")
    assert 0 <= result.intervals[0] - microseconds * 1e-6 <= 11e-6
