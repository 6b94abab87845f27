"""Reading reports as their users do, and giving a stored run another report."""

import csv
import shutil
import subprocess
import tomllib

from motebench.report.assemble import run_document
from motebench.report.document import Paragraph, Table
from motebench.report.results import Results
from motebench.storage.run import Run

MATRIX = """\
[protocol]
captures = 3

[[points]]
targets = ["telosb-tinyos"]
tasks = ["ccm-aes128.encrypt", "gcm-aes128.encrypt", "ocb2-aes128.encrypt"]
factors = { payload = [16, 32] }

[[points]]
targets = ["telosb-tinyos", "mica2-tinysec"]
tasks = ["frame.send"]
factors = { payload = 25, security = "none" }
"""


def restyled(run, toml, results=None, **manifest):
    """The same figures under other keys of the experiment; copied, if `results` is given."""
    experiment = run.manifest.experiment | tomllib.loads(toml)
    changed = Run(run.folder, run.manifest.model_copy(update={"experiment": experiment} | manifest))
    if results:
        changed.folder = shutil.copytree(run.folder, results / changed.manifest.name / "run")
        changed.save_manifest()
    return changed


def body(run, toml, battery=None):
    return run_document(Results(restyled(run, toml), battery)).body


def tables(blocks):
    return [block for block in blocks if isinstance(block, Table)]


def prose(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Paragraph))


def pdf_text(path):
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True)
    return " ".join(text.stdout.split())


def csv_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def compile_latex(path):
    """Returns pdfLaTeX's log. The PDF is left beside the source."""
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-no-shell-escape"]
    done = subprocess.run([*command, path.name], cwd=path.parent, capture_output=True, timeout=120)
    log = path.with_suffix(".log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    return log
