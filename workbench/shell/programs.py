"""What a command really runs: the program behind `sudo` or `uv run`, the script of `bash -c`."""

import re
import shlex
from posixpath import basename
from typing import NamedTuple

from workbench.shell.syntax import Command, Piece, Pipeline, Word

SHELLS = {"sh", "bash", "zsh", "dash"}
DEEPEST_SCRIPT = 6
"""How many scripts within scripts are followed."""

_WRAPPERS = set(
    "sudo env time nohup nice command builtin exec xargs timeout stdbuf uvx npx".split()
)
_RUNNERS = {"uv", "poetry", "pipx", "pdm", "pipenv", "hatch"}
_TAKES_A_VALUE = {"-u", "--from", "--with", "--project", "--directory"}
_COMPUTED = "${_}"


class InnerScript(NamedTuple):
    """A script that a command hands to a shell."""

    pieces: list[Piece]
    is_local: bool
    """False where some other program starts the shell, perhaps in a container."""

    @property
    def text(self) -> str:
        return "".join(map(_text_of, self.pieces))

    def locate(self, position: int, insertion: str) -> tuple[int, str]:
        """Where to write what in the outer script, for this one to gain an insertion."""
        for piece in self.pieces:
            length = len(_text_of(piece))
            if position <= length:
                outer = piece.end if position == length else piece.start + position
                return outer, _quoted_within(piece, insertion)
            position -= length
        raise IndexError(position)


def program_index(words: list[str]) -> int:
    """Which word names the program, once wrappers and their options are passed."""
    index = 0
    wrapped = False
    while index < len(words):
        word, name = words[index], basename(words[index])
        if name.startswith("python") and "-m" in words[index : index + 4]:
            index = words.index("-m", index) + 1
        elif name in _RUNNERS and words[index + 1 : index + 2] == ["run"]:
            index += 2
            wrapped = True
        elif name in _WRAPPERS:
            index += 1
            wrapped = True
        elif wrapped and word in _TAKES_A_VALUE:
            index += 2
        elif wrapped and re.match(r"-|\d|\w+=", word):
            index += 1
        else:
            break
    return index


def inner_script(pipeline: Pipeline, stage: int) -> InnerScript | None:
    """The script that this stage gives to `eval`, to `bash -c`, or to a shell's input."""
    command = pipeline.stages[stage]
    if command.kind != "simple" or command.program in ("echo", "printf"):
        return None
    values = command.values
    first = program_index(values)
    if values[first : first + 1] == ["eval"]:
        return InnerScript(_joined(command.words[first + 1 :]), is_local=True)
    for index in range(first, len(values)):
        if basename(values[index]) in SHELLS:
            feeder = pipeline.stages[stage - 1] if stage else None
            script = _shell_script(command, index, feeder)
            return InnerScript(script.pieces, is_local=index == first) if script else None
    return None


def _shell_script(command: Command, shell: int, feeder: Command | None) -> Word | None:
    letters = ""
    arguments = command.words[shell + 1 :]
    while arguments and arguments[0].value.startswith(("-", "+")):
        option = arguments.pop(0).value
        if not option.startswith("--"):
            letters += option
            if option.endswith(("o", "O")):
                arguments = arguments[1:]
    if "n" in letters:
        return None
    if "c" in letters:
        return arguments[0] if arguments else None
    if arguments and "s" not in letters:
        return None
    redirects = command.redirects
    if feeder and feeder.program == "cat":
        redirects = feeder.redirects + redirects
    elif feeder and feeder.program == "echo" and len(feeder.words) == 2:
        return feeder.words[1]
    texts = [redirect.target for redirect in redirects if redirect.gives_text]
    return texts[-1] if texts else None


def _joined(words: list[Word]) -> list[Piece]:
    pieces: list[Piece] = []
    for index, word in enumerate(words):
        if index:
            pieces.append(Piece(words[index - 1].end, word.start, " ", ""))
        pieces += word.pieces
    return pieces


def _text_of(piece: Piece) -> str:
    """The outer shell runs a substitution, so the inner one sees only its result."""
    return _COMPUTED if piece.computed else piece.value


def _quoted_within(piece: Piece, text: str) -> str:
    if piece.quote == "literal document":
        return text
    if piece.quote == "document":
        return re.sub(r"[\\$`]", r"\\\g<0>", text)
    return piece.quote.removeprefix("$") + shlex.quote(text) + piece.quote
