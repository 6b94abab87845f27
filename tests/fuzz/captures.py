"""What must hold for any file that `motebench analyze` is given."""

import json
import tempfile
import warnings
from pathlib import Path

from motebench.errors import MotebenchError
from motebench.imported.analyze import analyze
from motebench.imported.present import as_json, as_text

_FOLDER = tempfile.TemporaryDirectory(prefix="motebench-fuzz-")
SCRATCH = Path(_FOLDER.name) / "capture"


def survives(path, options):
    """Returns whether it was read. No other exception, no NaN, no warning."""
    with warnings.catch_warnings(action="error"):
        try:
            found = analyze(path, options)
        except MotebenchError as error:
            assert str(error).startswith(str(path))
            return False
        assert as_text(found).startswith("channel")
        for window in json.loads(as_json(found), parse_constant=_not_a_number)["windows"]:
            assert (window["charge_c"] is None) == bool(window["faults"])
    return True


def _not_a_number(text):
    raise AssertionError(f"{text} among the figures")
