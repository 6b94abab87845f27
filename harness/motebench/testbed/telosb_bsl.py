"""`msp430-bsl-telosb`, mended. It runs as a program, since it takes over logging and exits."""

import sys

from msp430.bsl.target.telosb import TelosBTarget


class MendedTelosB(TelosBTarget):  # type: ignore[misc]
    def start_bsl(self, prompt_before_release: bool = False) -> None:
        """In python-msp430-tools 0.10 the caller passes an argument that this method lacks."""
        super().start_bsl()


if __name__ == "__main__":
    try:
        MendedTelosB().main()
    except Exception as error:  # the tool raises plain Exception too
        sys.exit(f"boot loader: {error}")
