"""`python -m benchmarks [NAME...]` runs every module here that has a `measure` function."""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.result import Result
from motebench.errors import unknown


def line(result: Result) -> str:
    bound = "at most" if result.at_most else "at least"
    verdict = "met" if result.met else "MISSED"
    return (
        f"{result.work}: {result.ratio:.3g} ({bound} {result.target:g}, {verdict})\n"
        f"    {result.detail}"
    )


def main(chosen: list[str]) -> None:
    modules = {
        found.name: importlib.import_module(f"benchmarks.{found.name}")
        for found in pkgutil.iter_modules(benchmarks.__path__)
        if found.name != "__main__"
    }
    available = [name for name, module in modules.items() if hasattr(module, "measure")]
    for name in chosen or available:
        if name not in available:
            sys.exit(unknown("benchmark", name, available))
        for result in modules[name].measure():
            print(line(result), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
