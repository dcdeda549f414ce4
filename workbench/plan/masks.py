"""Places where a command throws away an exit status: `| tail`, `|| true`, `; echo $?`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from workbench.plan.expect import Expect
from workbench.plan.shell import Pipeline, Sequence, Stage, parse_shell

# `head`, `wc` and `grep` are absent on purpose: they ask a question of the output, and the
# first and last may end the writer early, so they keep the meaning they have in any shell.
_RELAYS = {"tail", "tee", "cat", "sed", "sort", "uniq", "cut", "tr", "nl", "less", "more"}
_QUESTIONS = {"grep", "egrep", "fgrep", "rg", "diff", "cmp", "test", "[", "[[", "pgrep", "which"}
_CHORES = {"rm", "rmdir", "mkdir", "kill", "pkill", "killall", "docker", "umount", "command"}
_BROKEN_PIPE = 141
_MAY_MASK = re.compile(r"[|;\n]")


class Mask(Struct):
    start: int
    end: int
    """The span of the command whose status is lost."""
    by: str
    question: bool
    """Exit 1 is this command's way of saying "no", as with grep."""
    incidental: bool
    """A question or a chore on the way to the real check."""
    echo: str = ""

    def excuses(self, status: int, expect: Expect) -> bool:
        """Whether the author plainly meant this status to be let through."""
        if status == _BROKEN_PIPE:
            return True
        if self.question:
            return status == 1 and (self.incidental or expect.reads_output)
        if self.incidental or not (self.echo and (expect.text or expect.pattern)):
            return self.incidental
        # The Expect names what is echoed on failure, and would not be met by a success.
        on_success = self.echo.replace("$?", "0") if self.by.startswith(";") else ""
        on_failure = self.echo.replace("$?", str(status))
        return expect.find_in(on_failure) is not None and expect.find_in(on_success) is None


def is_question(stage: Stage) -> bool:
    return stage.program in _QUESTIONS or stage.words[:2] == ["git", "grep"]


def always_succeeds(pipeline: Pipeline) -> bool:
    stage = pipeline.stages[0]
    return (
        len(pipeline.stages) == 1
        and not pipeline.negated
        and (stage.program in ("true", ":", "echo", "printf") or stage.words == ["exit", "0"])
    )


def ends_in_question(command: str) -> bool:
    sequences = parse_shell(command)
    last = sequences[-1].pipelines[-1:] if sequences else []
    return any(is_question(pipeline.stages[-1]) and not pipeline.negated for pipeline in last)


def answers_only_in_words(command: str) -> bool:
    """`test && echo A || echo B` exits 0 either way, and only its author knows which is good."""
    sequences = parse_shell(command) if "||" in command else []
    last = sequences[-1].pipelines[-3:] if sequences else []
    return (
        [pipeline.then for pipeline in last] == ["&&", "||", ";"]
        and all(pipeline.stages[0].program in ("echo", "printf") for pipeline in last[1:])
        and all(map(always_succeeds, last[1:]))
    )


def find_masks(command: str) -> list[Mask]:
    if not _MAY_MASK.search(command):
        return []
    sequences = parse_shell(command)
    last_real = max(
        (each.start for run in sequences for each in run.pipelines if not _is_filler(each)),
        default=0,
    )
    masks = []
    for sequence in sequences:
        for hidden, start, by, echo in _lost_statuses(sequence, command):
            question = all(map(is_question, hidden))
            chore = all(stage.program in _CHORES for stage in hidden)
            end = max(stage.end for stage in hidden)
            incidental = (question or chore) and (end <= last_real or by == "a loop")
            masks.append(Mask(start, end, by, question, incidental, echo))
    return masks


def _is_filler(pipeline: Pipeline) -> bool:
    return always_succeeds(pipeline) or pipeline.stages[0].only_assigns


def _lost_statuses(sequence: Sequence, command: str) -> Iterator[tuple[list[Stage], int, str, str]]:
    pipelines = sequence.pipelines
    retries = any(each.stages[0].program in ("break", "continue") for each in pipelines)
    real = [index for index, each in enumerate(pipelines) if not _is_filler(each)]
    chain: list[Pipeline] = []
    for index, pipeline in enumerate(pipelines):
        if pipeline.tested or pipeline.then == "&":
            continue
        *writers, reader = pipeline.stages
        if writers and reader.program in _RELAYS and not pipeline.negated:
            writer = next((s for s in writers[::-1] if s.program not in _RELAYS), writers[0])
            yield [writer], writer.start, f"| {reader.program}", ""
        chain.append(pipeline)
        if pipeline.then == "&&":
            continue
        hidden = [each.stages[-1] for each in chain if not always_succeeds(each)]
        start, chain = chain[0].start, []
        if not hidden:
            continue
        if index + 1 == len(pipelines):
            if sequence.loop and not retries:
                yield hidden, start, "a loop", ""
            continue
        following = pipelines[index + 1]
        text = command[following.start : following.end]
        if pipeline.then == "||":
            lost = always_succeeds(following) and (following.then != "&&" or index >= real[-1])
        else:
            lost = index >= real[-1] or (always_succeeds(following) and "$?" in text)
        if lost:
            echo = " ".join(following.stages[0].words[1:]).replace('"', "").replace("'", "")
            yield hidden, start, f"{pipeline.then} {text}", echo
