"""A served bench in a thread of the test's own process."""

import threading
import tomllib
from contextlib import ExitStack, contextmanager

from motebench.emulator.image import load_image
from motebench.experiment.loading import load_experiment
from motebench.runner.running import run_experiment
from motebench.settings_file import validate
from motebench.testbed.served.server import Layout, ServedBench, as_toml
from motebench.testbed.spec import Testbed


@contextmanager
def served(board="mica2", *breaks, **layout):
    with ExitStack() as exits:
        bench = ServedBench(Layout(board, breaks=breaks, **layout), exits)
        thread = threading.Thread(target=bench.serve, daemon=True)
        thread.start()
        try:
            yield bench
        finally:
            bench.stop()
            thread.join()


def lab_file(bench, motes=1, **measured):
    """The served bench's testbed. `measured` changes that mote's keys, and None drops one."""
    tables = tomllib.loads(as_toml(bench.tables()))
    del tables["motes"][motes:]
    keys = tables["motes"][0] | measured
    tables["motes"][0] = {key: value for key, value in keys.items() if value is not None}
    return validate(Testbed, tables, "served")


def preload(bench, image, mote=0):
    """Saves the second that a programmer takes."""
    with bench.rack.lock:
        flash = load_image(image.path, bench.circuit.board).flash_for(mote + 1)
        bench.circuit.program(mote, flash)


def experiment_file(folder, target, task):
    path = folder / "one.toml"
    path.write_text(f'title = "One"\n[[points]]\ntargets = "{target}"\ntasks = "{task}"\n')
    return path


def run_one(testbed, folder, target, task):
    loaded = load_experiment(str(experiment_file(folder, target, task)), {}, True)
    return run_experiment(loaded, testbed, folder / "results")
