"""Printing. All text goes through here, so that none of it can drive the terminal."""

import os
import stat
import sys
from typing import TextIO

import click

from workbench.exports import JSON_MARKER, TEXT_MARKER
from workbench.marks import Piece
from workbench.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
_CODES = {"good": 32, "bad": 31, "warn": 33, "quiet": 2, "strong": 1, "code": 36}


def say(*pieces: Piece, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    coloured = (stream.isatty() or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")
    parts = []
    for piece in pieces:
        text, tone = (piece, "") if isinstance(piece, str) else piece
        text = printable(text)
        parts.append(f"\x1b[{_CODES[tone]}m{text}\x1b[0m" if tone and coloured else text)
    click.echo("".join(parts).rstrip(" "), stream, color=True)


def say_json(**fields: object) -> None:
    import msgspec

    encoded = msgspec.json.encode({JSON_MARKER: 1, **fields}).decode()
    # JSON escapes the C0 controls only.
    click.echo(printable(encoded, lambda character: f"\\u{ord(character):04x}"))


def complain(message: str, as_json: bool = False) -> None:
    say(("error: ", "bad"), message, err=True)
    if as_json:
        say_json(error=printable(message))


def mark_as_export(always: bool = False) -> None:
    """What we print about a plan must be recognised, and kept from reviewers, once it is a file."""
    if not sys.stdout.isatty() and (always or _is_file(sys.stdout)):
        click.echo(TEXT_MARKER)


def _is_file(stream: TextIO) -> bool:
    info = os.fstat(stream.fileno())
    return stat.S_ISREG(info.st_mode) and info.st_size == 0


def has_screen() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def agrees(question: str) -> bool:
    return is_interactive() and click.confirm(printable(question), err=True)
