"""The compilers and programmers that a testbed needs."""

import shutil
import sys
from functools import partial
from pathlib import Path

from motebench.doctor.findings import Findings
from motebench.errors import MotebenchError
from motebench.firmware import Image, build, packages
from motebench.testbed.programmers import PROGRAMMERS
from motebench.testbed.spec import Testbed


def check_tools(testbed: Testbed, targets: list[str], findings: Findings) -> list[Image]:
    """Gives the bare builtin image of each target that builds."""
    images = []

    def builds(target: str) -> str:
        spec = testbed.targets.get(target)
        images.append(build(target))
        if spec and spec.build:
            return f"{target}: stock, built by {_program(spec.build[0])}"
        if spec and spec.image:
            if not spec.image.is_file():
                raise MotebenchError(f"targets.{target}.image: there is no file {spec.image}")
            return f"{target}: stock, from {spec.image}"
        image = build(target, options=testbed.build_options(target))
        return f"{target}: {'; '.join(image.compilers.values())}"

    if missing := packages.missing_packages():
        findings.add("note", "packages", f"`motebench setup` installs {', '.join(missing)}")
    for target in targets:
        findings.check("compiler", partial(builds, target))
    programs = [mote.flash[0] for mote in testbed.motes if mote.flash]
    programs += [
        PROGRAMMERS[mote.programmer].command("", Path())[0]
        for mote in testbed.motes
        if mote.programmer
    ]
    for program in dict.fromkeys(each for each in programs if each != sys.executable):
        findings.check("flash tool", partial(_program, program))
    return images


def _program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise MotebenchError(f"{name} is not installed, or not executable")
