"""One small record, written in each vendor's layout and as a stored capture."""

import h5py
import numpy as np

STEP_S = 1e-3
# 2 mA at rest and 20 mA in two windows, of 4 and 2 samples. Volts are across 10 ohms.
MARKER = [0, 0, 1, 1, 1, 1, 0, 0, 0, 1, 1, 0]
AMPERES = [0.02 if high else 0.002 for high in MARKER]


def rows(pattern):
    return [
        pattern.format(i=i, s=i * STEP_S, a=a, ua=a * 1e6, v=a * 10, mv=a * 1e4, m=high * 3.3)
        for i, (a, high) in enumerate(zip(AMPERES, MARKER, strict=True))
    ]


def _tds():
    settings = ["Record Length,1.2e+01", "Sample Interval,1e-03", ",", "Source,CH1"]
    settings += ["Vertical Units,V", "Horizontal Units,s", *[","] * 6]
    return [a + b for a, b in zip(settings, rows(",,{s:015.12f},  {v:.5f},"), strict=True)]


def _keithley():
    lines = ["Style,Standard", "Count,12", "Base Time,01/02/2027 23:59:59.995000000"]
    lines.append("Index,Reading,Unit,Range Digits,Date,Time,Fractional Seconds,Channel")
    for i, amperes in enumerate(AMPERES):
        stamp = "01/02/2027,23:59:59" if i < 5 else "01/03/2027,00:00:00"
        lines.append(f"{i + 1},{amperes:e},Amp DC,.1,{stamp},.{(995 + i) % 1000:03}000000,None")
    return lines


_PICOSCOPE = ["Time,Channel A,Channel B", "(ms),(mV),(V)", "", *rows("{i}.0,{mv:.4f},{m:.4f}")]
_BY_SHUNT = {"shunt_ohm": 10, "threshold_a": 0.01}

# Each layout's lines, and the options that cut its two windows.
LAYOUTS = {
    "plain": (["time_s,current_a,marker", *rows("{s:.3f},{a},{m}")], {"marker": "marker"}),
    "picoscope": (_PICOSCOPE, {"shunt_ohm": 10, "marker": "B"}),
    "picoscope-german": (
        [line.replace(",", ";").replace(".", ",").replace("Time", "Zeit") for line in _PICOSCOPE],
        {"shunt_ohm": 10, "marker": "Channel B"},
    ),
    "rigol": (
        [
            "X,CH1,CH2,Start,Increment,",
            "Sequence,Volt,Volt,-2.0e-03,1.0e-03",
            *rows("{i},{v:.2e},{m:.2e},"),
        ],
        {"shunt_ohm": 10, "marker": "CH2"},
    ),
    "rigol-dho": (["Time(s),CH1V", *rows("{s:e},{v:e}")], _BY_SHUNT),
    "infiniivision": (
        ["x-axis,1,2", "second,Volt,Volt", *rows("{s:+E},{m:+E},{v:+E}")],
        {"shunt_ohm": 10, "channel": "2", "marker": "1"},
    ),
    "siglent": (
        [
            *("Record Length,Analog:12", "Vertical Units,CH1:V,,,", "Horizontal Units,ms,,,"),
            *("Source,CH1", "Second,Value", *rows(" {s:.11f},{v:.5f}")),
        ],
        _BY_SHUNT,
    ),
    "tektronix-tds": (_tds(), _BY_SHUNT),
    "tektronix-mso": (
        [
            *("Model,MSO4104", "", "Horizontal Units,S,", "Probe Attenuation,10,1"),
            *("Vertical Units,V,A", "Label,,", "TIME,CH1,CH2", *rows("{s:.4e},{m},{a}")),
        ],
        {"marker": "CH1"},
    ),
    "lecroy": (
        [
            *("LECROYWS3024,1,Waveform", "Segments,1,SegmentSize,12"),
            *("#1,02-Jan-2027 10:00:00,0", "Time,Ampl", *rows("{s:.3f},{a}")),
        ],
        {"unit": "A", "threshold_a": 0.01},
    ),
    "labview": (
        [
            *("LabVIEW Measurement\t", "Decimal_Separator\t,", "Samples\t12\t12\t"),
            *("Y_Unit_Label\tAmps\tVolts\t", "X0\t0,0\t0,0\t", "Delta_X\t1,0E-3\t1,0E-3\t"),
            "X_Value\tSupply\tPin\tComment",
            *(line.replace(".", ",") for line in rows("\t{a:f}\t{m:f}")),
        ],
        {"marker": "Pin"},
    ),
    "ppk2": (["Timestamp(ms),Current(uA),D0", *rows("{i},{ua:.3f},{m:.0f}")], {"marker": "D0"}),
    "keithley": (_keithley(), {"threshold_a": 0.01}),
    "logger": (
        ["When,Current [mA]", *(f"2027-01-02T10:00:0{row}" for row in rows("{s:.3f},{a}e3"))],
        {"threshold_a": 0.01},
    ),
    "bare": (rows("{a}"), {"unit": "A", "step_s": STEP_S, "threshold_a": 0.01}),
    "spaced": (["t/s  I/A", *rows("  {s:.3f}   {a} ")], {"threshold_a": 0.01}),
}


def write_stored(path, current=AMPERES, marker=MARKER, zero_a=0.0, idle_a=0.001):
    with h5py.File(path, "w") as file:
        file.attrs.update(supply_v=3.0, burden_ohm=10.0, zero_a=zero_a, meta="{}")
        for name, samples in (("task", current), ("idle", [idle_a] * 5)):
            group = file.create_group(name)
            group.attrs.update(step_s=STEP_S, start_s=0.0, aperture_s=STEP_S)
            group["current"] = np.array(samples, np.float32) + np.float32(zero_a)
        if marker is not None:
            file["task/marker"] = np.array(marker, np.uint8)
    return path
