"""Tell a check from the other things that people put in backticks."""

import re

from msgspec import Struct

from workbench.markdown import CODE_SPAN, span_text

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
_RUN_ALONE = ("pytest", "make", "tox", "nox", "mypy", "tsc", "jest")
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
    if rest and "/" in first:
        return True
    return bool(_WORD.fullmatch(first)) or first.startswith(("$", '"$'))


def is_command(text: str) -> bool:
    """For running prose, where most code is not a command."""
    first, _, rest = _PREFIX.sub("", text, count=1).partition(" ")
    if first in _PROGRAMS:
        return bool(rest) or first in _RUN_ALONE
    if _SCRIPT.fullmatch(first):
        return bool(rest) or first.endswith(".sh") or not _FILE.fullmatch(first)
    if first.endswith(".sh") and rest:
        return True
    has_option = re.search(r" --?\w", text)
    return bool(has_option and _WORD.fullmatch(first))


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
    prints = _PRINTS.match(prose)
    span = CODE_SPAN.match(prose, prints.end()) if prints else None
    if prints and span:
        text = span_text(span)
        if prints[1] or text.isdigit():
            return rf"/^\s*{re.escape(text)}\s*$/", ""
        return text, ""
    code = _EXITS.search(prose)
    if code and code[1] != "0":
        return f"exit {code[1]}", ""
    if code or (" " not in prose and PLAIN_SUCCESS.match(prose)):
        return "", ""
    return "", prose


def check_in(sentence: str) -> Check | None:
    """The check that a sentence prescribes. A command that it only talks about is none."""
    spans = list(CODE_SPAN.finditer(sentence))
    for index, span in enumerate(spans):
        before = CODE_SPAN.sub("``", sentence[: span.start()])
        if not is_command(span_text(span)) or _NEGATION.search(before):
            continue
        run = _joined_commands(sentence, spans[index:])
        after = sentence[run[-1].end() :].lstrip(" )")
        if not _prescribes(before, after):
            continue
        expect, note = expectation(after)
        if not expect and _ABSENCE.match(after) and _is_question(span_text(run[-1])):
            return None  # grep exits 0 on finding just what the sentence forbids.
        return Check(" && ".join(map(span_text, run)), expect, note)
    return None


def _is_question(command: str) -> bool:
    # Every command reads a plan, and few plans need the shell parser for that.
    from workbench.plan.exit_statuses import ends_in_question

    return ends_in_question(command)


def _joined_commands(sentence: str, spans: list[re.Match[str]]) -> list[re.Match[str]]:
    """The first span, and the commands that "and", "then" or a comma joins to it."""
    run = spans[:1]
    for following in spans[1:]:
        joined = _JOINS.fullmatch(sentence, run[-1].end(), following.start())
        if not (joined and is_command(span_text(following))):
            break
        run.append(following)
    return run


def _prescribes(before: str, after: str) -> bool:
    """Whether the words around a command ask for it to be run."""
    if _INTRODUCES.search(before):
        return True
    if _CONDITION.search(before):
        return False
    opens_clause = (
        not before.strip(" *_")
        or not before[-2:].strip(" .;")
        or re.search(r"\b(?:running|that|ensure) $", before, re.I)
    )
    ends_clause = _REPORTS.match(after) or not after.strip(" .")
    return bool(opens_clause and ends_clause)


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
        if "$?" in line:
            joined += f"; {line}"
        elif ";" in line or "||" in line:
            joined += f" && {{ {line}; }}"
        else:
            joined += f" && {line}"
    return joined


def _stands_alone(line: str) -> bool:
    """Whether the line is whole and flat, so that `&&` may be put after it."""
    from workbench.shell.parse import parse
    from workbench.shell.syntax import Unparsed

    script = parse(line)
    if isinstance(script, Unparsed) or not script.pipelines:
        return False
    for pipeline in script.pipelines:
        if any(stage.bodies for stage in pipeline.stages):
            return False
    return script.pipelines[-1].end == len(line)
