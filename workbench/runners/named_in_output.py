"""Tests by name, from runners that print them: cargo and `node --test`."""

import re
from collections import Counter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from workbench.runners.roll import Case, Roll, Status, roll_of

_CARGO_LINE = re.compile(
    r"^ +Running .*\(.*/(?P<target>[^/]+)-[0-9a-f]+\)$|^ +Doc-tests (?P<crate>\S+)$"
    r"|^test (?P<name>.+?)(?: - should panic)? \.\.\. (?P<word>ok|FAILED|ignored)\b",
    re.M,
)
_CARGO_FAILURE = re.compile(r"^---- (.+) stdout ----\n((?:(?!---- |failures:$).*\n)*)", re.M)
_CARGO_WORDS = {"ok": Status.PASSED, "FAILED": Status.FAILED, "ignored": Status.SKIPPED}

_NODE_FILE = re.compile(r"\S+\.[cm]?[jt]sx?")
_TAP_LINE = re.compile(
    r"^(?P<indent> *)(?:# Subtest: (?P<opens>.*)"
    r"|(?P<mark>ok|not ok) \d+ - (?P<name>.*?)(?P<idle> # (?:SKIP|TODO).*)?$"
    r"(?P<details>(?:\n(?P=indent)  .*)*))",
    re.M,
)
_TAP_ERROR = re.compile(r"^ *error: (?:\|-\n)?(.*?)\n *(?:code|name|stack): ", re.M | re.S)
_SPEC_LINE = re.compile(
    r"^(?P<indent> *)(?:(?P<mark>[✔✖﹣⚠▶]) (?P<name>.*) \([\d.]+ms\)(?P<idle> # .*)?$"
    r"(?P<details>(?:\n(?P=indent)  [^✔✖﹣⚠▶\n]*$)*)|▶ (?P<opens>.*))",
    re.M,
)
_SPEC_RECAP = re.compile(r"^✖ failing tests:$.*", re.M | re.S)


def named_in_output(output: str, root: Path) -> Roll | None:
    """None unless the output names every test that it counts."""
    if "test result: " in output:
        return _cargo(output)
    if "# tests " in output:
        return _node(output, _TAP_LINE, root)
    if "ℹ tests " in output:
        return _node(_SPEC_RECAP.sub("", output), _SPEC_LINE, root)
    return None


def _cargo(output: str) -> Roll | None:
    failures = dict(_CARGO_FAILURE.findall(output))
    cases = []
    target = ""
    for line in _CARGO_LINE.finditer(output):
        if not line["name"]:
            target = line["target"] or line["crate"]
            continue
        # A doc-test is named after its line, which any edit above it moves.
        name = re.sub(r" \(line \d+\)", "", line["name"])
        title = tuple(re.split("::| - ", name))
        failure = failures.get(line["name"], "").partition("\nstack backtrace:")[0]
        cases.append(Case(f"{target}::{name}", _CARGO_WORDS[line["word"]], target, title, failure))
    roll = roll_of("cargo", numbered(cases))
    counts = re.findall(r"^test result: \w+\. (\d{1,9}) passed", output, re.M)
    return roll if cases and roll.passed == sum(map(int, counts)) else None


class _Suite(Struct):
    indent: int
    name: str
    first_case: int


def _node(output: str, pattern: re.Pattern[str], root: Path) -> Roll | None:
    cases: list[Case] = []
    suites: list[_Suite] = []
    results = 0
    for line in pattern.finditer(output):
        indent = len(line["indent"])
        if line["opens"] is not None:
            suites.append(_Suite(indent, line["opens"], len(cases)))
            continue
        results += 1
        inside: list[Case] = []
        while suites and suites[-1].indent >= indent:
            inside = cases[suites.pop().first_case :]
        case = _node_case(line, [suite.name for suite in suites], root)
        fails_by_itself = case.is_red and not any(each.is_red for each in inside)
        is_group = inside or "type: 'suite'" in line["details"] or not case.title
        if fails_by_itself or not is_group:
            cases.append(case)
    counts = re.findall(r"^[#ℹ] tests (\d{1,9})$", output, re.M)
    if not counts or results < sum(map(int, counts)):
        return None
    return roll_of("node --test", numbered(cases))


def _node_case(line: re.Match[str], suites: list[str], root: Path) -> Case:
    """Node reports a file that has no test, or does not load, as if it were one."""
    status = Status.FAILED if line["mark"] in ("not ok", "✖") else Status.PASSED
    if line["idle"] or line["mark"] == "﹣":
        status = Status.SKIPPED
    if not suites and _NODE_FILE.fullmatch(line["name"]):
        path = line["name"].removeprefix(f"{root}/")
        return Case(path, Status.UNLOADED if status is Status.FAILED else status, path)
    title = tuple(name.replace("\\#", "#") for name in [*suites, line["name"]])
    failure = ""
    if status is Status.FAILED:
        error = _TAP_ERROR.search(line["details"])
        failure = error[1] if error else line["details"]
    return Case(" > ".join(title), status, "", title, failure)


def numbered(cases: list[Case]) -> list[Case]:
    """Tell apart tests that share a name."""
    uses: Counter[str] = Counter()
    distinct = []
    for case in cases:
        uses[case.name] += 1
        if uses[case.name] > 1:
            case = replace(case, name=f"{case.name} ({uses[case.name]})")
        distinct.append(case)
    return distinct
