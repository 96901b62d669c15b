"""The few types that every stage shares."""

from typing import Any

Settings = dict[str, Any]  # one validated section of the config
Arrays = dict[str, Any]  # the arrays of one NPZ or safetensors file, by name
Record = dict[str, Any]  # one JSON file, or one row of a table
Outputs = dict[str, Any]  # what a script returns, under the names of its rule's outputs


class UserError(Exception):
    """A problem that the user can fix. It is shown as one line, without a traceback."""
