"""The kinds of `[[report]]` table. Each module here is one kind, and defines `Section`."""

import importlib
import pkgutil
from typing import Any

from motebench.errors import MotebenchError, unknown
from motebench.experiment.model import Experiment
from motebench.network.scenarios import is_scenario
from motebench.report.section import BaseSection
from motebench.settings_file import validate

DEFAULT_REPORT: tuple[dict[str, Any], ...] = (
    {"kind": "table", "heading": "Results", "columns": []},
    {"kind": "bars"},
    {"kind": "traces"},
)
NETWORK_REPORT: tuple[dict[str, Any], ...] = (
    {"kind": "metrics", "heading": "Results"},
    {"kind": "topology"},
)


def sections_of(experiment: Experiment, origin: str) -> list[BaseSection]:
    networked = any(is_scenario(task) for grid in experiment.points for task in grid.tasks)
    tables = experiment.report or (NETWORK_REPORT if networked else DEFAULT_REPORT)
    return [section_from(table, f"{origin}: report[{n}]") for n, table in enumerate(tables, 1)]


def section_from(table: dict[str, Any], origin: str) -> BaseSection:
    kinds = [module.name for module in pkgutil.iter_modules(__path__)]
    keys = {key.lower(): value for key, value in table.items()}
    kind = str(keys.pop("kind", "")).lower()
    if kind not in kinds:
        raise MotebenchError(f"{origin}.kind: {unknown('kind', kind, kinds)}")
    model: type[BaseSection] = importlib.import_module(f"{__name__}.{kind}").Section
    return validate(model, keys, origin)
