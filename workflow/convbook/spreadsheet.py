"""Keep users' names from being run as formulas when a CSV file is opened."""

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_text(name: str) -> str:
    return f"'{name}" if name.startswith(_FORMULA) and not name[1:].isdigit() else name


def as_path(path: str) -> str:
    """Still the path of the same file, wherever its name is valid UTF-8."""
    path = path.encode(errors="surrogateescape").decode(errors="replace")
    return f"./{path}" if path.startswith(_FORMULA) else path
