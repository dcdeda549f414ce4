"""Colours. Text names a tone, and the theme in use says what it looks like."""

from functools import cache

from rich.console import Console
from rich.theme import Theme as Styles
from textual.theme import Theme

# Each is dark, then light.
_COLOURS = {
    "text": ("#d6dae2", "#24292f"),
    "paper": ("#14171d", "#fcfcfa"),
    "bar": ("#1e232c", "#eceff3"),
    "line": ("#3a4252", "#c3cad4"),
    "quiet": ("#8790a1", "#656d78"),
    "accent": ("#7aaef7", "#0b5cc4"),
    "good": ("#7fd08f", "#17702f"),
    "bad": ("#f57f87", "#c0202f"),
    "warn": ("#e6be6c", "#8a5c00"),
    "code": ("#78cfd0", "#0a6b74"),
    "keyword": ("#c49cf2", "#7a3fc9"),
    "cursor": ("#283142", "#dfe9fa"),
    "added": ("#16291f", "#e4f7e7"),
    "removed": ("#321c21", "#fdebec"),
    "added-word": ("#235235", "#aee8b9"),
    "removed-word": ("#642a33", "#f9bcc0"),
}
_BACKGROUNDS = ("cursor", "added", "removed", "added-word", "removed-word")


def _colours(dark: bool) -> dict[str, str]:
    if dark:
        return {name: on_dark for name, (on_dark, _) in _COLOURS.items()}
    return {name: on_light for name, (_, on_light) in _COLOURS.items()}


def textual_theme(dark: bool) -> Theme:
    colour = _colours(dark)
    return Theme(
        name="dark" if dark else "light",
        primary=colour["accent"],
        foreground=colour["text"],
        background=colour["paper"],
        surface=colour["paper"],
        panel=colour["bar"],
        secondary=colour["line"],
        accent=colour["quiet"],
        dark=dark,
    )


@cache
def console_for(dark: bool) -> Console:
    colour = _colours(dark)
    styles = colour | {name: f"on {colour[name]}" for name in _BACKGROUNDS}
    styles |= {
        "strong": "bold",
        "heading": f"bold {colour['accent']}",
        "em": "italic",
        "link": f"underline {colour['accent']}",
        "match": "reverse",
        "old": f"strike {colour['bad']}",
        "new": f"underline {colour['good']}",
    }
    return Console(theme=Styles(styles), width=200, color_system="truecolor")
