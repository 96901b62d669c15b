"""Read, merge and check the config, and say in one line what is wrong with it."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from convbook.errors import UserError
from convbook.pipeline.places import PROJECT
from convbook.pipeline.schema import Config
from convbook.pipeline.section import FromHome, Section

DEFAULTS = PROJECT / "config" / "config.yaml"

Text = dict[str, Any]  # settings as they were typed, before the schema has read them


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as text for the schema: YAML itself reads 010 as 8 and 1:30 as 90."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                line = key.start_mark.line + 1
                raise yaml.YAMLError(f"line {line} sets {key.value} a second time; keep one")
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def load(files: Iterable[Path] = (), arguments: Iterable[str] = ()) -> Config:
    """Lay config files, then `key=value` arguments, over the defaults."""
    merged = read_file(DEFAULTS)
    for file in files:
        _merge(merged, read_file(file))
    for argument in arguments:
        _merge(merged, read_argument(argument))
    try:
        return Config.model_validate(merged)
    except ValidationError as invalid:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise UserError(_explain(error)) from None


def user_paths(section: Section) -> Iterator[str]:
    """The files and folders that the settings name to be read, such as a drawing."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, Section):
            yield from user_paths(value)
        elif value and FromHome in field.metadata and name != "results":
            yield value


def key_meant_by(name: str) -> str:
    """A rule may call a setting `shades.water` or `fading_sizes`. If one key fits, that key."""
    keys = _keys(Config)
    # A study's rules are given their section whole, under its name.
    endings = [key for key in keys if key.endswith(f".{name}") and not key.startswith("study.")]
    fitting = endings + [key for key in keys if name in (key, key.replace(".", "_"))]
    return fitting[0] if len(fitting) == 1 else name


@cache
def _keys(section: type[Section]) -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        kind = field.annotation
        if isinstance(kind, type(Section)):
            keys += [f"{name}.{key}" for key in _keys(kind)]
        else:
            keys.append(name)
    return keys


def read_file(path: Path) -> Text:
    settings = _parse(path.read_bytes(), path) or {}
    if not isinstance(settings, dict):
        raise UserError(f"{path} holds no settings; write each as `key: value`")
    return settings


def read_argument(argument: str) -> Text:
    """The settings in `cnn.epochs=3`, or in its other spelling, `cnn={epochs: 3}`."""
    key, equals, text = argument.partition("=")
    if not equals:
        raise UserError(f"--config takes KEY=VALUE, not {argument}; put targets before it")
    path = key.split(".")
    # A path or a name is taken as typed: YAML would cut "scans #2" at the #.
    as_typed = not text or _type_at(path) in (str, str | None)
    settings: Any = text if as_typed else _parse(text, f"--config {key}")
    for part in reversed(path):
        settings = {part: settings}
    return settings


def _type_at(path: list[str]) -> Any:
    """The type of a setting or a section, or None if there is no such thing."""
    found: Any = Config
    for part in path:
        field = getattr(found, "model_fields", {}).get(part)
        found = field and field.annotation
    return found


def _parse(text: str | bytes, origin: Path | str) -> Any:
    try:
        return yaml.load(text, _TextLoader)
    except yaml.YAMLError as error:
        raise UserError(f"{origin}: {' '.join(str(error).split())}") from None


def _merge(base: Text, changes: Text) -> None:
    for key, value in changes.items():
        if isinstance(base.get(key), dict) and isinstance(value, dict):
            _merge(base[key], value)
        elif not (isinstance(base.get(key), dict) and value == ""):  # all commented out
            base[key] = value


def _explain(error: Mapping[str, Any]) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    key = ".".join(path)
    if error["type"] == "missing":
        return f"setting {key} is missing; put it back in {DEFAULTS}"
    if error["type"] == "model_type":
        return f"setting {key} is a section; give its keys, as in {key}: {{key: value}}"
    if error["type"] != "extra_forbidden":
        cause = error["msg"].removeprefix("Value error, ").replace("Input should be", "use")
        return f"setting {key} cannot be {error['input']!r}: {cause}"
    section = _type_at(path[:-1])
    if near := difflib.get_close_matches(path[-1], section.model_fields, n=1):
        return f"unknown setting {key}; did you mean {'.'.join(path[:-1] + near)}?"
    return f"unknown setting {key}; the keys there are {', '.join(section.model_fields)}"
