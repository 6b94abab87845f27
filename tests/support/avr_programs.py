"""Seeded random ATmega128 programs, as assembly, that together use every instruction."""

import random

# The high bytes of X, Y and Z are left alone, so that most operations can follow each other.
FREE = [*range(26), 26, 28, 30]
BRANCHES = "breq brne brcs brcc brlt brge brmi brpl brhs brhc brts brtc brvs brvc brie brid"
FLAGS = "sec clc sez clz sen cln sev clv ses cls seh clh set clt sei cli"
EDGES = [0, 1, 0x0F, 0x10, 0x7F, 0x80, 0x81, 0xFE, 0xFF]
PLAIN_IO = 0x1D  # EEDR, which is memory as long as the EEPROM is not used


def _each(mnemonics, operands):
    return [f"{mnemonic} {operands}" for mnemonic in mnemonics.split()]


# {d} is written, {r} is read, {h} and {g} are from r16 on, {m} and {n} are r16 to r23.
SINGLES = [
    *_each("add adc sub sbc and or eor mov cp cpc cpse mul", "r{d}, r{r}"),
    *_each("ldi ldi subi sbci andi ori cpi", "r{h}, {k}"),
    *_each("com neg swap inc dec asr lsr ror lsl rol push pop", "r{d}"),
    *_each("mulsu fmul fmuls fmulsu", "r{m}, r{n}"),
    *_each("bst bld sbrc sbrs", "r{d}, {bit}"),
    *_each("sbi cbi sbic sbis", f"{PLAIN_IO}, {{bit}}"),
    *("ld r{low}, {pointer}", "ld r{low}, {pointer}+", "ld r{low}, -{pointer}"),
    *("st {pointer}, r{low}", "st {pointer}+, r{low}", "st -{pointer}, r{low}"),
    *("ldd r{low}, {base}+{offset}", "std {base}+{offset}, r{r}"),
    *("lds r{d}, {address}", "sts {address}, r{r}", "lds r{d}, {r}", "sts {d}, r{r}"),
    *("adiw r{word}, {skippable}", "sbiw r{word}, {skippable}", "movw r{even}, r{any_even}"),
    *("muls r{h}, r{g}", "lpm", "lpm r{low}, Z", "lpm r{low}, Z+"),
    *("elpm", "elpm r{low}, Z", "elpm r{low}, Z+", "nop", "wdr", "{flag}"),
    *(f"in r{{d}}, {PLAIN_IO}", f"out {PLAIN_IO}, r{{r}}", "in r{d}, 0x3d", "in r{d}, 0x3e"),
    *("in r{d}, 0x3f", "out 0x3f, r{r}", "lds r{d}, 0x5f", "sts 0x5f, r{r}"),
    *("{branch} {label}f", "{branch} {label}f", "{branch} {label}f", "rjmp {label}f"),
    *("jmp {label}f", "call leaf", "rcall 8f"),
]
SEQUENCES = [
    "ldi r30, pm_lo8(1f)\n ldi r31, pm_hi8(1f)\n ijmp\n inc r0\n1:",
    "ldi r30, pm_lo8(leaf)\n ldi r31, pm_hi8(leaf)\n icall",
    "call handler",
    "ldi r16, {bit} + 1\n1: add r{low_eight}, r{r}\n dec r16\n brne 1b",
    "ldi r24, {k}\n ldi r25, {edge}\n adiw r24, {offset}\n in r2, 0x3f\n sbiw r24, {offset}",
    "ldi r16, 1\n out 0x3b, r16\n ldi r30, {offset}\n clr r31\n elpm r3, Z+\n out 0x3b, r31",
    "ldi r26, {low}\n clr r27\n ld r4, X\n ldi r28, 0x5f\n clr r29\n ld r5, Y\n st Y, r{r}",
    "add r27, r{r}\n eor r29, r27\n subi r31, {k}\n mov r6, r31\n movw r8, r28",
]
# Multi-byte arithmetic as compilers write it, which the emulator runs with one dispatch.
IDIOMS = [
    *("add adc adc adc", "sub sbc sbc sbc", "subi sbci sbci sbci", "cp cpc cpc cpc brcs"),
    *("lsr ror ror ror ror", "eor eor eor eor", "push push push push pop pop pop pop"),
    *("cpi cpc brne", "ldd ldd ldd ldd std std std std", "mul add adc adc adc adc"),
]
POINTERS = "ldi r27, 5\n ldi r29, 8\n ldi r31, 11\n ldi r16, 0x80\n out 0x3d, r16"


def _operands(rng, label):
    def byte():
        return rng.choice(EDGES) if rng.random() < 0.5 else rng.randrange(256)

    return {
        "d": rng.choice(FREE),
        "r": rng.randrange(32),
        "h": rng.choice(FREE[16:]),
        "g": rng.randrange(16, 32),
        "m": rng.randrange(16, 24),
        "n": rng.randrange(16, 24),
        "low": rng.randrange(26),
        "low_eight": rng.randrange(8),
        "even": rng.randrange(0, 26, 2),
        "any_even": rng.randrange(0, 32, 2),
        "word": rng.choice([24, 26, 28, 30]),
        "k": byte(),
        "edge": rng.choice(EDGES),
        "bit": rng.randrange(8),
        "offset": rng.randrange(64),
        # When it skips one, simavr 1.6 takes ADIW or SBIW with bits 2 and 3 set for two words.
        "skippable": 16 * rng.randrange(4) + rng.randrange(12),
        "address": rng.randrange(0x400, 0xD00),
        "pointer": rng.choice("XYZ"),
        "base": rng.choice("YZ"),
        "flag": rng.choice(FLAGS.split()),
        "branch": rng.choice(BRANCHES.split()),
        "label": label + rng.randint(1, 3),
    }


def _form_of(mnemonic):
    forms = (form for form in SINGLES if form.split()[0] == mnemonic)
    return next(forms, mnemonic + " {label}f")


def random_program(seed, runs=150, length=24):
    rng = random.Random(seed)
    lines = ["ldi r16, 0x0f\n out 0x3e, r16", "jmp start"]
    lines += ["leaf: inc r7\n ret", "handler: dec r9\n reti", "start:"]
    for _ in range(runs):
        lines.append(POINTERS)
        forms = rng.choices(SINGLES, k=length)
        idiom = [_form_of(mnemonic) for mnemonic in rng.choice(IDIOMS).split()]
        forms[4 : 4 + len(idiom)] = idiom
        for label, form in enumerate(forms, 10):
            lines.append(f"{label}: " + form.format(**_operands(rng, label)))
        end = 10 + length
        lines.append(f"{end}: nop\n{end + 1}: nop\n{end + 2}: rjmp 9f\n8: ret\n9:")
        lines.append(rng.choice(SEQUENCES).format(**_operands(rng, 0)))
    lines.append("cli\n ldi r16, 0x20\n out 0x35, r16\n sleep")
    lines.append(".org 0x10000\n.byte " + ", ".join(str(rng.randrange(256)) for _ in range(64)))
    return "\n ".join(lines) + "\n"
