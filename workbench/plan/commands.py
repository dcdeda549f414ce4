"""Tell a check from the other things that people put in backticks."""

import re

from msgspec import Struct

from workbench.markdown import CODE_SPAN, span_text
from workbench.plan.masks import ends_in_question
from workbench.plan.shell import parse_shell

_PROGRAMS = frozenset(
    """
    [ [[ actionlint awk bash bats bazel biome black bun bundle bunx cargo cat cd cmake cmp
    composer ctest curl dart deno diff docker dotnet echo env eslint false find flake8 flutter for
    gh git go gofmt golangci-lint gradle grep hatch head helm jest jq just kubectl ls make mix
    mocha mvn mypy nix node nox npm npx pdm perl php phpunit pip playwright pnpm poetry pre-commit
    prettier printf prove psql pylint pyright pytest python python3 rake rg rspec rubocop ruby
    ruff sed set sh shellcheck sleep sqlite3 swift tail task terraform test timeout tox true tsc
    uv uvx vitest wc xcodebuild yarn zig
    """.split()
)
_PREFIX = re.compile(r"(?:[!(]\s*|[A-Z_][A-Z0-9_]*=\S*\s+)*")
_SCRIPT = re.compile(r"\.{1,2}/[\w./-]+|(?:[\w.-]+/)*bin/[\w.-]+")
_FILE = re.compile(r"[\w./@*-]*(?:\.[A-Za-z]\w{0,4}(?:::\S+|:\d+)?|/)")
_WORD = re.compile(r"[a-z][a-z0-9_-]*(?:\d\.\d+)?")

_NEGATION = re.compile(r"(?:\bnot|n't|\bnever|\bavoid|\bwithout|\binstead of)\b[^.;]*$", re.I)
_CONDITION = re.compile(r"\b(?:when|while|if|given|after|before|once|user)\b[^,.;]*$", re.I)
_INTRODUCES = re.compile(
    r"(?::\W*|^\W*(?:re-?)?(?:run|execute)|\b(?:verif|validat|check|confirm|test)\w*\b[^`]*"
    r"\b(?:with|by|via|using|running)|\(via)\s*$",
    re.I,
)
_REPORTS = re.compile(
    r"(?:(?:for|on|in|at|from) (?:\w+ ){1,3})?(?:(?:all|both|also|still|must|should|now|then)\s+)*"
    r"(?:pass|succeed|exit|print|output|return|list|show|report|match|complete|find|build|compile"
    r"|runs?\b|is\b|are\b|→|->)",
    re.I,
)
_JOINS = re.compile(r"\s*(?:,|,?\s*and|,?\s*then|&&)\s*")
_SILENT = re.compile(
    r"^\W*(?:(?:prints?|returns?|outputs?|shows?|finds?) )?(?:nothing|no output|no matches)\W*$"
    r"|^\W*is \W*empty\b",
    re.I,
)
_EXITS = re.compile(r"\bexits?(?: with)?(?: code| status)? \W?(\d+)\b", re.I)
_PRINTS = re.compile(r"^\W*(?:(?:also|still) )?(?:prints|outputs|returns|→|->)( exactly)? (?=`)")
_ABSENCE = re.compile(r"\w+ (?:no|zero|0)\b", re.I)
PLAIN_SUCCESS = re.compile(r"^\W*(?:\w+ ){0,3}(?:pass\w*|succe\w+|ok|green|clean)\W*$|^\W*$", re.I)


class Check(Struct):
    command: str
    expect: str = ""
    note: str = ""


def could_be_command(text: str) -> bool:
    """For a place that is meant to hold a command: rules out only paths, keys and names."""
    first, _, rest = _PREFIX.sub("", text, count=1).partition(" ")
    if _SCRIPT.fullmatch(first) or first.endswith(".sh") or first in _PROGRAMS:
        return True
    return bool(_WORD.fullmatch(first) or (rest and "/" in first) or first.startswith(("$", '"$')))


def is_command(text: str) -> bool:
    """For running prose, where most code is not a command."""
    first, _, rest = _PREFIX.sub("", text, count=1).partition(" ")
    if first in _PROGRAMS:
        return bool(rest) or first in ("pytest", "make", "tox", "nox", "mypy", "tsc", "jest")
    if _SCRIPT.fullmatch(first):
        return bool(rest) or first.endswith(".sh") or not _FILE.fullmatch(first)
    return bool(
        (first.endswith(".sh") and rest) or (_WORD.fullmatch(first) and re.search(r" --?\w", text))
    )


def is_bare_command(text: str) -> bool:
    """For text without backticks, where "make sure it works" must stay a sentence."""
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "''", text)
    reads_as_prose = re.search(
        r"\s(?:the|is|are|sure|that|should|must|when|passes|succeeds|works|returns|shows|exits"
        r"|prints|with|to|of)(?:\s|\.?$)",
        unquoted,
    )
    return is_command(text) and not reads_as_prose and "`" not in unquoted


def expectation(prose: str) -> tuple[str, str]:
    """The Expect that this prose states exactly, if any, and what remains a note."""
    prose = prose.strip()
    if _SILENT.search(prose):
        return "no output", ""
    if (prints := _PRINTS.match(prose)) and (span := CODE_SPAN.match(prose, prints.end())):
        text = span_text(span)
        exact = prints[1] or text.isdigit()
        return (rf"/^\s*{re.escape(text)}\s*$/" if exact else text), ""
    if code := _EXITS.search(prose):
        return ("" if code[1] == "0" else f"exit {code[1]}"), ""
    return "", "" if " " not in prose and PLAIN_SUCCESS.match(prose) else prose


def check_in(sentence: str) -> Check | None:
    """The check that a sentence prescribes. A command that it only talks about is none."""
    spans = list(CODE_SPAN.finditer(sentence))
    for index, span in enumerate(spans):
        before = CODE_SPAN.sub("``", sentence[: span.start()])
        if not is_command(span_text(span)) or _NEGATION.search(before):
            continue
        run = [span]
        for following in spans[index + 1 :]:
            joined = _JOINS.fullmatch(sentence, run[-1].end(), following.start())
            if not (joined and is_command(span_text(following))):
                break
            run.append(following)
        after = sentence[run[-1].end() :].lstrip(" )")
        opens = not before.strip(" *_") or re.search(r"\b(?:running|that|ensure) $", before, re.I)
        if _INTRODUCES.search(before) or (
            not _CONDITION.search(before)
            and (opens or not before[-2:].strip(" .;"))
            and (_REPORTS.match(after) or not after.strip(" ."))
        ):
            expect, note = expectation(after)
            if not expect and ends_in_question(span_text(run[-1])) and _ABSENCE.match(after):
                return None  # grep exits 0 on finding just what the sentence forbids.
            return Check(" && ".join(map(span_text, run)), expect, note)
    return None


def script_command(code: str) -> str:
    """A block of commands as one check, which fails if any of its lines does."""
    lines = [line for line in code.replace("\\\n", "").split("\n") if line.strip()]
    if any(line.startswith("$ ") for line in lines):
        lines = [line[2:] for line in lines if line.startswith("$ ")]
    simple = [line.strip() for line in lines if not line.lstrip().startswith("#")]
    if not all(map(_stands_alone, simple)):
        return code.strip()
    joined = simple[0] if simple else ""
    for line in simple[1:]:
        guarded = f"{{ {line}; }}" if re.search(r";|\|\|", line) else line
        joined += f"; {line}" if "$?" in line else f" && {guarded}"
    return joined


def _stands_alone(line: str) -> bool:
    sequences = parse_shell(line)
    if len(sequences) != 1 or not sequences[0].pipelines:
        return False
    last = sequences[0].pipelines[-1]
    return last.end == len(line) and last.stages[0].program not in ("fi", "done", "}", "esac")
