"""What a command's exit status is worth: an answer, a chore's, or a success whatever happens."""

import re
from collections.abc import Container
from itertools import pairwise
from posixpath import basename

from workbench.shell.parse import parse
from workbench.shell.programs import DEEPEST_SCRIPT, inner_script, program_index
from workbench.shell.syntax import Command, Pipeline, Script

# `head`, `wc` and `grep` are absent on purpose: they ask a question of the output, and the
# first and last may end the writer early, so they keep the meaning they have in any shell.
_RELAYS = {"tail", "tee", "cat", "sed", "sort", "uniq", "cut", "tr", "nl", "less", "more"}
_RELAYS |= {"tac", "rev", "fold", "column"}
_QUESTIONS = {"grep", "egrep", "fgrep", "rg", "diff", "cmp", "test", "[", "[[", "pgrep", "which"}
_CHORES = {"rm", "rmdir", "mkdir", "kill", "pkill", "killall", "docker", "umount", "command"}
_CHORES |= {"pwd", "date", "dirname", "basename", "mktemp", "nproc"}
_TEST_RUNNERS = {"pytest", "unittest", "jest", "vitest", "mocha", "jasmine", "ava"}
_TEST_RUNNERS |= {"rspec", "phpunit", "ctest"}
_TOOLS_THAT_TEST = {"npm", "pnpm", "yarn", "bun", "go", "cargo", "make"}
_TOOLS_THAT_TEST |= {"deno", "playwright", "dotnet", "rake", "rails", "turbo"}
_TOOLS_THAT_EXEC = {"bundle", "npm", "pnpm", "yarn"}
_SUCCEEDS = {"true", ":", "echo", "printf", "set", "unset"}
_MAY_ONLY_ANSWER = re.compile(r"\|\||\b(?:then|break|continue)\b|-exec")
_ENDINGS = {"exit", "return"}
_PAUSES_AND_JUMPS = {"sleep", "break", "continue"}


def is_question(command: Command) -> bool:
    return command.program in _QUESTIONS or command.values[:2] == ["git", "grep"]


def is_chore(command: Command) -> bool:
    return command.program in _CHORES


def is_test_runner(command: Command, functions: Container[str] = ()) -> bool:
    """`functions` are those that are known to end in one."""
    if command.kind in ("group", "subshell"):
        return is_test_runner(command.bodies[0].pipelines[-1].stages[-1], functions)
    if command.program in functions:
        return True
    words = command.values[program_index(command.values) :]
    if command.kind != "simple" or not words:
        return False
    return _runs_tests(basename(words[0]), words[1:])


def _runs_tests(program: str, arguments: list[str]) -> bool:
    if program == "pnpm" and arguments[:1] in (["--filter"], ["-F"]):
        arguments = arguments[2:]
    if program in _TOOLS_THAT_EXEC and len(arguments) > 1 and arguments[0] == "exec":
        program, arguments = basename(arguments[1]), arguments[2:]
    if program in ("gradle", "gradlew"):
        # `-x test` leaves the task out.
        pairs = pairwise([program, *arguments])
        return any(word.split(":")[-1] == "test" and before != "-x" for before, word in pairs)
    if program == "ruby":
        return any(word.endswith("_test.rb") for word in arguments)
    if program == "cargo" and arguments[:2] == ["nextest", "run"]:
        return True
    return program in _TEST_RUNNERS or (program in _TOOLS_THAT_TEST and "test" in arguments[:2])


def is_relay(command: Command, functions: Container[str] = ()) -> bool:
    """It passes its input on, and succeeds whatever that says. So do `functions`."""
    if command.kind in ("group", "subshell"):
        pipelines = command.bodies[0].pipelines
        return len(pipelines) == 1 and is_relay(pipelines[0].stages[-1], functions)
    if command.program == "awk":
        # One that exits gives an answer of its own.
        return not any("exit" in value for value in command.values)
    return command.program in _RELAYS or command.program in functions


def cannot_fail(command: Command, functions: Container[str] = ()) -> bool:
    """`functions` are those that are known not to fail."""
    if command.kind in ("group", "subshell"):
        steps = command.bodies[0].pipelines
        # A bare `exit` passes on the status of the step before it.
        if len(steps) > 1 and steps[-1].stages[0].values in (["exit"], ["return"]):
            steps = steps[:-1]
        return all(always_succeeds(step, functions) for step in steps)
    if command.program in _SUCCEEDS or command.program in functions:
        return True
    return command.kind == "function" or command.values in (["exit", "0"], ["return", "0"])


def always_succeeds(pipeline: Pipeline, functions: Container[str] = ()) -> bool:
    first, *readers = pipeline.stages
    only_logged = all(reader.program == "tee" for reader in readers)
    return only_logged and not pipeline.negated and cannot_fail(first, functions)


def always_fails(pipeline: Pipeline) -> bool:
    """Such as `exit 1`, or `{ echo found; exit 1; }`."""
    command = pipeline.stages[-1]
    if command.kind == "group":
        return always_fails(command.bodies[0].pipelines[-1])
    if command.program not in _ENDINGS or len(command.values) != 2:
        return False
    status = command.values[1]
    return status.isdigit() and status.strip("0") != ""


def outermost_pipelines(command: str) -> list[Pipeline] | None:
    """Seen through an `eval` or `bash -c` that is the whole command. None if it is Unparsed."""
    script = parse(command)
    for _ in range(DEEPEST_SCRIPT):
        if not isinstance(script, Script) or len(script.pipelines) != 1:
            break
        pipeline = script.pipelines[0]
        inner = inner_script(pipeline, 0)
        if inner is None or len(pipeline.stages) > 1 or pipeline.negated:
            break
        script = parse(inner.text)
    return script.pipelines if isinstance(script, Script) else None


def ends_in_question(command: str) -> bool:
    pipelines = outermost_pipelines(command)
    if not pipelines:
        return False
    return is_question(pipelines[-1].stages[-1]) and not pipelines[-1].negated


def answers_only_in_words(command: str) -> bool:
    """`test && echo A || echo B` exits 0 either way, and only its author knows which is good.

    So do an `if` that only prints, a loop that gives up quietly, and `find -exec … \\;`.
    """
    if not _MAY_ONLY_ANSWER.search(command):
        return False
    pipelines = outermost_pipelines(command)
    if not pipelines:
        return False
    if _ends_in_two_answers(pipelines):
        return True
    last = pipelines[-1]
    if last.negated or len(last.stages) > 1:
        return False
    ending = last.stages[0]
    return _is_if_that_only_reports(ending) or _is_quiet_retry(ending) or _is_find_exec(ending)


def _ends_in_two_answers(pipelines: list[Pipeline]) -> bool:
    if [pipeline.then for pipeline in pipelines[-3:]] != ["&&", "||", ";"]:
        return False
    return all(
        answer.stages[0].program in ("echo", "printf") and always_succeeds(answer)
        for answer in pipelines[-2:]
    )


def _is_if_that_only_reports(command: Command) -> bool:
    if command.kind != "if":
        return False
    branches = [body for body in command.bodies if not body.is_condition]
    return all(always_succeeds(step) for branch in branches for step in branch.pipelines)


def _is_quiet_retry(command: Command) -> bool:
    """`for …; do test && break; sleep 1; done` ends with the status of `sleep`."""
    if command.kind != "for":
        return False
    steps = command.bodies[-1].pipelines
    jumps = any(_mentions(step, {"break", "continue"}) for step in steps)
    if not jumps or any(_mentions(step, _ENDINGS) for step in steps):
        return False
    is_skipped_on_failure = len(steps) > 1 and steps[-2].then == "&&"
    return not is_skipped_on_failure and _only_waits(steps[-1])


def _mentions(pipeline: Pipeline, programs: Container[str]) -> bool:
    for command in pipeline.stages:
        inner = [step for body in command.bodies for step in body.pipelines]
        if command.program in programs or any(_mentions(step, programs) for step in inner):
            return True
    return False


def _only_waits(pipeline: Pipeline) -> bool:
    command = pipeline.stages[-1]
    if command.kind in ("group", "if"):
        branches = [body for body in command.bodies if not body.is_condition]
        return all(_only_waits(branch.pipelines[-1]) for branch in branches)
    return command.program in _PAUSES_AND_JUMPS or always_succeeds(pipeline)


def _is_find_exec(command: Command) -> bool:
    """With `;`, unlike `+`, find ignores the status of what it runs."""
    return command.program == "find" and "-exec" in command.values and command.values[-1] == ";"
