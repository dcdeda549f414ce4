"""The simple commands inside a shell line, as far as can be told without running it.

The pre-tool hook imports this on every call, so it uses only the standard library.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator

_OPERATORS = "();<>|&`\n"
_HEREDOC = re.compile(r"(?<!<)<<-?[ \t]*['\"\\]?(\w+)")
_SHELLS = {"sh", "bash", "zsh", "dash", "eval"}
_FEEDS_A_SHELL = re.compile(r"\b(?:ba|z|da)?sh\b(?<!\.sh)")
_SUBSTITUTION = re.compile(r"\$\(([^()]*)\)|`([^`]*)`")
_KEYWORDS = set("if then else elif while until do ! { } $".split())
_WRAPPERS = set("sudo env time nohup nice command exec xargs timeout stdbuf uvx npx".split())
_RUNNERS = {"uv", "poetry", "pipx", "pdm", "pipenv", "hatch"}
_TAKES_A_VALUE = {"-u", "--from", "--with", "--project", "--directory"}
_DEEPEST = 4


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        """The program by its bare name, then its arguments."""
        self.inputs: list[str] = []
        self.outputs: list[str] = []
        self.piped = False
        """The command before it writes to it."""

    @property
    def program(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def removed(self) -> list[str]:
        verb, names = self.program, self.operands
        if verb == "git" and names:
            verb, *names = names
        return names if verb in ("rm", "unlink", "shred") else names[:-1] if verb == "mv" else []

    @property
    def written(self) -> list[str]:
        names, verb = self.operands, self.program
        if verb in ("sed", "perl"):
            in_place = any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in self.words)
            scripts = max(self.words.count("-e"), 1)
            names = [name for name in names if name][scripts:] if in_place else []
        elif verb in ("cp", "mv", "install", "ln") or self.words[:2] == ["git", "mv"]:
            names = names[-1:]
        elif verb == "dd":
            names = [name[3:] for name in names if name.startswith("of=")]
        elif verb not in ("tee", "touch", "truncate"):
            names = []
        return self.outputs + [name for name in names if not name.isdigit()]


def without_documents(line: str) -> str:
    """A here-document is data, unless a shell reads it."""
    kept, start = list[str](), 0
    while (opener := _HEREDOC.search(line, start)) and len(kept) < 100:
        body = line.find("\n", opener.end())
        end = re.compile(rf"\n\t*{opener[1]}(?=\n|\Z)").search(line, body) if body >= 0 else None
        if end is None:
            break
        is_code = _FEEDS_A_SHELL.search(line, line.rfind("\n", 0, opener.start()) + 1, body)
        kept.append(line[start : end.start() if is_code else body])
        start = end.end()
    return "".join([*kept, line[start:]])


def commands_in(line: str, depth: int = 0) -> Iterator[Command]:
    command, target = Command(), None
    for token in [*_tokens(line), ";"]:
        if token.strip(_OPERATORS) or not token:
            (command.words if target is None else target).append(token)
            target = None
            for found in _SUBSTITUTION.findall(token) if depth < _DEEPEST else ():
                # In single quotes it is only text, such as a check quoted in a message.
                if not re.search(rf"'[^'\"]*{re.escape(''.join(found))}[^'\"]*'", line):
                    yield from commands_in("".join(found), depth + 1)
        elif token.strip("<>&|") == "" and (">" in token or "<" in token):
            if command.words and command.words[-1] in ("1", "2"):
                command.words.pop()
            is_file = not token.endswith("&") and "<<" not in token
            target = (command.outputs if ">" in token else command.inputs) if is_file else []
        else:
            yield from _unwrapped(command, depth)
            command, target = Command(), None
            command.piped = token.strip() in ("|", "|&")


def _tokens(line: str) -> list[str]:
    line = re.sub(r"(?m)^[ \t]*#.*", "", line.replace("\\\n", ""))
    lexer = shlex.shlex(line, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.commenters, lexer.whitespace_split = " \t\r", "", True
    try:
        return list(lexer)
    except ValueError:
        # A lone apostrophe, as in a trailing comment, must not hide the rest of the line.
        return _tokens(re.sub(r"['\"\\]", "", line))


def _unwrapped(command: Command, depth: int) -> Iterator[Command]:
    words, start, wrapped = command.words, 0, False
    while start < len(words):
        word, name, after = words[start], posixpath.basename(words[start]), words[start + 1 :][:1]
        runs_module = name.startswith("python") and "-m" in words[start : start + 4]
        if runs_module:
            start = words.index("-m", start) + 1
        elif (name in _RUNNERS and after == ["run"]) or (wrapped and word in _TAKES_A_VALUE):
            start, wrapped = start + 2, True
        elif word in _KEYWORDS or re.match(r"\w+=", word) or (wrapped and re.match(r"-|\d", word)):
            start += 1
        elif name in _WRAPPERS:
            start, wrapped = start + 1, True
        else:
            break
    command.words = [*map(posixpath.basename, words[start : start + 1]), *words[start + 1 :]]
    while command.program == "git" and command.words[1:2] in (["-C"], ["-c"]):
        del command.words[1:3]
    yield command
    if command.program in _SHELLS and depth < _DEEPEST:
        script = (
            " ".join(command.operands) if command.program == "eval" else "\n".join(command.operands)
        )
        yield from commands_in(script, depth + 1)
