"""Reads a TOML file into a model. Every error names the file, the key and a valid choice."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from motebench.errors import MotebenchError, unknown
from motebench.user_files import read_toml

Item = TypeVar("Item")


class Table(BaseModel):
    """A TOML table. Keys may be typed in any case, and with hyphens for underscores."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        table = {}
        for key, value in given.items():
            name = key.strip().lower().replace("-", "_")
            if name not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
            if name in table:
                raise ValueError(f"the key {name!r} is given twice")
            _check_plain_meaning(name, value, cls.model_fields[name].annotation)
            table[name] = value
        return table


def _check_plain_meaning(name: str, value: Any, annotation: Any) -> None:
    """Pydantic would read `true` as 1, and keep the last of two keys that differ only in case."""
    if isinstance(value, bool) and annotation in (int, float, int | None, float | None):
        raise ValueError(f"{name}: a number is needed, not {str(value).lower()}")
    if isinstance(value, dict):
        for key, count in Counter(map(fold, value)).items():
            if count > 1:
                raise ValueError(f"{name}: the key {key!r} is given twice")


def fold(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def beside_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    try:
        return (folder / path.expanduser()).absolute()
    except RuntimeError:
        raise ValueError(f"there is no home folder {path.parts[0]}") from None


Folded = BeforeValidator(fold)
Name = Annotated[str, Folded]
OneOrMore = Annotated[tuple[Item, ...], BeforeValidator(_listed)]
FilePath = Annotated[Path, AfterValidator(beside_file)]
Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], data: Any, origin: str, folder: Path = Path()) -> Model:
    """`origin` begins each message; relative paths are taken from `folder`."""
    try:
        return model.model_validate(data, context={"folder": folder})
    except ValidationError as error:
        first = error.errors()[0]
        raise MotebenchError(f"{origin}: {_describe(first)}") from None


def _describe(problem: Any) -> str:
    key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in problem["loc"])
    message = str(problem["msg"]).removeprefix("Value error, ")
    if problem["type"] == "missing":
        message = "this key is required"
    elif problem["type"] != "value_error":
        message = f"{message[0].lower()}{message[1:]}, not {repr(problem['input'])[:60]}"
    return f"{key.lstrip('.')}: {message}" if key else message


def load(model: type[Model], path: Path) -> Model:
    return validate(model, read_toml(path), str(path), path.parent)
