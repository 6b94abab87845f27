from typing import Annotated

from typer import Option, echo

from motebench.cli import options


def command(
    testbed: options.TestbedFile = None,
    flash: Annotated[
        bool, Option(help="Try each programmer, which overwrites its mote's program.")
    ] = True,
) -> None:
    """Check the tools and each link of a testbed, and name what is at fault."""
    from motebench.doctor import Finding, examine
    from motebench.errors import MotebenchError
    from motebench.testbed.spec import load_testbed

    def show(finding: Finding) -> None:
        verdict = "FAULT" if finding.verdict == "fault" else finding.verdict
        echo(f"{verdict:<6}{finding.subject:<15}{finding.text}".replace("\n", "\n" + " " * 21))

    findings = examine(load_testbed(testbed), flash, show)
    if faults := dict.fromkeys(each.subject for each in findings if each.verdict == "fault"):
        raise MotebenchError(
            f"at fault: {', '.join(faults)}. Checks that depend on a fault were left out"
        )
    echo("No fault found.")
