"""What a command's exit status is worth: an answer, a chore's, or a success whatever happens."""

from collections.abc import Container

from workbench.shell.parse import parse
from workbench.shell.programs import DEEPEST_SCRIPT, inner_script
from workbench.shell.syntax import Command, Pipeline, Script

# `head`, `wc` and `grep` are absent on purpose: they ask a question of the output, and the
# first and last may end the writer early, so they keep the meaning they have in any shell.
_RELAYS = {"tail", "tee", "cat", "sed", "sort", "uniq", "cut", "tr", "nl", "less", "more"}
_QUESTIONS = {"grep", "egrep", "fgrep", "rg", "diff", "cmp", "test", "[", "[[", "pgrep", "which"}
_CHORES = {"rm", "rmdir", "mkdir", "kill", "pkill", "killall", "docker", "umount", "command"}
_CHORES |= {"pwd", "date", "dirname", "basename", "mktemp", "nproc"}
_SUCCEEDS = {"true", ":", "echo", "printf"}


def is_question(command: Command) -> bool:
    return command.program in _QUESTIONS or command.values[:2] == ["git", "grep"]


def is_chore(command: Command) -> bool:
    return command.program in _CHORES


def is_relay(command: Command, functions: Container[str] = ()) -> bool:
    """It passes its input on, and succeeds whatever that says. So do `functions`."""
    if command.kind in ("group", "subshell"):
        pipelines = command.bodies[0].pipelines
        return len(pipelines) == 1 and is_relay(pipelines[0].stages[-1], functions)
    return command.program in _RELAYS or command.program in functions


def cannot_fail(command: Command, functions: Container[str] = ()) -> bool:
    """`functions` are those that are known not to fail."""
    if command.kind in ("group", "subshell"):
        return all(always_succeeds(each, functions) for each in command.bodies[0].pipelines)
    if command.program in _SUCCEEDS or command.program in functions:
        return True
    return command.kind == "function" or command.values in (["exit", "0"], ["return", "0"])


def always_succeeds(pipeline: Pipeline, functions: Container[str] = ()) -> bool:
    first, *readers = pipeline.stages
    only_logged = all(reader.program == "tee" for reader in readers)
    return only_logged and not pipeline.negated and cannot_fail(first, functions)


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

    So does `if test; then echo A; else echo B; fi`.
    """
    if "||" not in command and "then" not in command:
        return False
    pipelines = outermost_pipelines(command)
    if not pipelines:
        return False
    return _ends_in_two_answers(pipelines) or _is_if_that_only_reports(pipelines[-1])


def _ends_in_two_answers(pipelines: list[Pipeline]) -> bool:
    if [pipeline.then for pipeline in pipelines[-3:]] != ["&&", "||", ";"]:
        return False
    return all(
        answer.stages[0].program in ("echo", "printf") and always_succeeds(answer)
        for answer in pipelines[-2:]
    )


def _is_if_that_only_reports(pipeline: Pipeline) -> bool:
    command = pipeline.stages[-1]
    if command.kind != "if" or pipeline.negated or len(pipeline.stages) > 1:
        return False
    branches = [body for body in command.bodies if not body.is_condition]
    return all(always_succeeds(step) for branch in branches for step in branch.pipelines)
