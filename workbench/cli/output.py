"""Printing. All text goes through here, so that none of it can drive the terminal."""

import os
import stat
import sys
from collections.abc import Iterable
from typing import TextIO

import click

from workbench.exports import JSON_MARKER, TEXT_MARKER
from workbench.marks import DIFF_TONES, Piece
from workbench.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
_CODES = {"good": 32, "bad": 31, "warn": 33, "quiet": 2, "strong": 1, "code": 36}


def say(*pieces: Piece, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    coloured = _wants_colour(stream)
    line = ""
    for piece in pieces:
        text, tone = (piece, "") if isinstance(piece, str) else piece
        if text and tone and coloured:
            line += f"\x1b[{_CODES[tone]}m{printable(text)}\x1b[0m"
        else:
            line += printable(text)
    click.echo(line.rstrip(" "), stream, color=True)


def say_done(message: str) -> None:
    say(("✓ ", "good"), message)


def say_warning(message: str) -> None:
    say(("! ", "warn"), message)


def say_fault(message: str, err: bool = False) -> None:
    say(("✗ ", "bad"), message, err=err)


def say_next(text: str, subcommand: str) -> None:
    command = f"  workbench {subcommand}" if subcommand else ""
    say(("Next: ", "strong"), text, (command, "code"))


def say_diff(lines: Iterable[str], err: bool = False) -> None:
    for line in lines:
        say((line, DIFF_TONES.get(line[:1], "")), err=err)


def say_json(**fields: object) -> None:
    import msgspec

    encoded = msgspec.json.encode({JSON_MARKER: 1, **fields}).decode()
    # JSON escapes the C0 controls only.
    click.echo(printable(encoded, lambda character: f"\\u{ord(character):04x}"))


def complain(message: str, as_json: bool = False) -> None:
    say(("error: ", "bad"), message, err=True)
    if as_json:
        say_json(error=printable(message))


def exit_code(holds: bool) -> int:
    return 0 if holds else 1


def mark_as_export(always: bool = False) -> None:
    """What we print about a plan must be recognised, and kept from reviewers, once it is a file."""
    if not sys.stdout.isatty() and (always or _is_empty_file(sys.stdout)):
        click.echo(TEXT_MARKER)


def has_screen() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agrees(question: str) -> bool:
    """With nobody to ask, the answer is no."""
    is_interactive = sys.stdin.isatty() and sys.stderr.isatty()
    return is_interactive and click.confirm(printable(question), err=True)


def _wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return stream.isatty() or bool(os.environ.get("FORCE_COLOR"))


def _is_empty_file(stream: TextIO) -> bool:
    info = os.fstat(stream.fileno())
    return stat.S_ISREG(info.st_mode) and info.st_size == 0
