"""TelosB: TinyOS 2's interfaces."""

from motebench.firmware.target import TINYOS_FOLDERS, Part, nesc_application
from motebench.firmware.targets.telosb_board import BOARD, board_support, telosb_target

BUILTIN = BOARD / "tinyos" / "builtin"


def runtime(features: frozenset[str]) -> Part:
    folders = (BUILTIN, BUILTIN / "radio", BUILTIN / "sensors", *TINYOS_FOLDERS)
    return Part(include_folders=folders) + board_support(features)


# Without this, a stock TinyOS accepts a wake-up interval and keeps the radio on regardless.
DUTY_CYCLING = Part(defines=(("LOW_POWER_LISTENING", "1"),))
APPLICATION = nesc_application(BOARD / "tinyos" / "app") + DUTY_CYCLING

TARGET = telosb_target("TinyOS", 4_194_304, runtime, APPLICATION)
