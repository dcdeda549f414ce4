"""Checks that only look at files: a search, a linter, a formatter, a type checker or a build.

They run no test, so no edit to a test can bend them. Old tests need not be tidy by new rules.
"""

import functools
import re

from workbench.shell.calls import Call, calls_in

_LOOKS = set(
    "grep egrep fgrep rg test [ [[ ls cat head tail wc sort uniq cut tr sed awk jq yq stat cd echo "
    "printf true false exit ruff mypy pyright flake8 pylint black isort lint-imports eslint "
    "prettier biome oxlint tsc gofmt golangci-lint staticcheck rustfmt "
    "shellcheck markdownlint".split()
)
_LOOKING_TASK = re.compile(
    r"(?:lint|format|fmt|type-?check|types|mypy|build|docs|vet|clippy)\b(?!.*test)"
)
_RUNS_TASKS = {"make", "just", "npm", "pnpm", "yarn", "bun", "go", "cargo"}


@functools.cache
def only_inspects(command: str) -> bool:
    return all(map(_looks, calls_in(command, "/")))


def _looks(call: Call) -> bool:
    operands = call.operands
    if call.program in _LOOKS or not call.program:
        return True
    if call.program == "git":
        return operands[:1] in (["grep"], ["ls-files"], ["log"])
    if call.program not in _RUNS_TASKS:
        return False
    if operands[:1] in (["run"], ["exec"]) and call.program not in ("go", "cargo"):
        operands = operands[1:]
    tasks = operands if call.program == "make" else operands[:1]
    if call.program == "cargo" and tasks == ["check"]:
        return True
    return bool(tasks) and all(
        _LOOKING_TASK.match(task) or task in _LOOKS - {"test"} for task in tasks
    )
