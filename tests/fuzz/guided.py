"""Runs one Python target under Atheris: `python -m fuzz.guided TARGET [libFuzzer's options]`."""

import importlib
import sys

import atheris

name = sys.argv.pop(1)
with atheris.instrument_imports(include=["motebench", "motebench_instruments"]):
    target = importlib.import_module(f"fuzz.{name}")
    target.check(target.seeds()[0])  # imports what the product imports late
atheris.Setup(sys.argv, target.check)
atheris.Fuzz()
