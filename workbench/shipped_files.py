"""Where the shipped lens packs and templates are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def shipped_folder(folder: str) -> Path:
    """A wheel holds the folder inside the package; a checkout holds it beside the package."""
    in_wheel = _PACKAGE / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder
