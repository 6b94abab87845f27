"""What Avrora cannot run, and how its model differs from our emulator's."""

from motebench.errors import MotebenchError
from motebench.tasks.model import Task

TARGET = "mica2-tinysec"
METHOD = (
    "Each capture is one run of Avrora on the image that a mote would get. The task goes in "
    "through the UART, the mote idles for the baseline, and a scheduled interrupt starts the task. "
    "The window lies between the writes to the marker's port. Charge is the integral of Avrora's "
    "energy log over it, less the sensor board's constant 0.7 mA, and energy is taken at Avrora's "
    "fixed 3.0 V. Every capture's output is checked."
)
CAVEAT = (
    "No mote was measured. The firmware ran on Avrora, with Avrora's own currents. No instrument "
    "is involved, so its intervals cover the scatter between captures alone, and not the error of "
    "its model."
)
# Subject, Avrora, our emulator. Read in Avrora 1.7.117, or seen in its output.
DIFFERENCES = (
    (
        "Processor",
        "The datasheet's cycles. 7.57 mA when active, measured by Landsiedel et al. (AEON).",
        "The same cycles and, unless a board file overrides it, the same current.",
    ),
    (
        "Energy",
        "An exact integral at 3.0 V.",
        "Read by a virtual meter with its own errors, at the supply's voltage less the burden's.",
    ),
    (
        "Interrupts",
        "Timer 3 runs in every sleep mode, so its overflows fall elsewhere in a window.",
        "Timer 3 stops in power-save. On both, an interrupt in a window counts towards its cycles.",
    ),
    (
        "Waking",
        "0 cycles from idle, and 1,000 from power-save at the sleep current.",
        "The datasheet's 4 cycles more, and the oscillator's start-up at the standby current.",
    ),
    (
        "Radio",
        "One table of currents for all bands, 17.0 mA at the setting for 0 dBm. No delay to start "
        "or turn, no noise, and two levels of signal strength.",
        "A table for each band, 16.5 mA at 0 dBm and 915 MHz. Start-up, calibration and turning "
        "take time, and the channel has noise.",
    ),
    (
        "Carrier sense",
        "Only the first conversion after reset takes 25 ADC clocks, and later ones 13. A frame's "
        "window therefore opens 104 µs sooner.",
        "25 clocks whenever the converter has been off, as in the datasheet.",
    ),
    (
        "Sensor board",
        "0.7 mA at all times, which motebench subtracts.",
        "Drawn only while a sensor is powered.",
    ),
)


def check_runnable(task: Task) -> None:
    if task.target != TARGET:
        raise MotebenchError(
            f"Avrora cannot run {task.target}: it has no TelosB. Keep the experiment to {TARGET}, "
            f"as with --set target={TARGET}"
        )
    if not (task.computes or task.name.startswith("radio.")):
        raise MotebenchError(
            f"Avrora cannot measure {task.name}: its sensor board draws the same current whether "
            "it is on or off"
        )
