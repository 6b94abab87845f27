from typing import Annotated

from typer import Argument


def command(task: Annotated[str, Argument(help="Such as gcm-aes128.encrypt.")]) -> None:
    """Show a task's targets, factors and security standing."""
    from motebench.cli.catalogue import describe_task

    print(describe_task(task.lower()))
