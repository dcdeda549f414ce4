"""Run one criterion's check in bash."""

import codecs
import functools
import shlex
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from threading import Event

from msgspec import Struct

from workbench.contract.outcome import RunReading, comparable, read_outcome, readable
from workbench.domain.criteria import CheckResult
from workbench.errors import Incomplete
from workbench.plan.claims import quoted_run
from workbench.plan.expect import line_holding, parse_expect
from workbench.plan.masks import Mask, find_masks
from workbench.plan.model import Criterion
from workbench.process import Finished, run_process
from workbench.progress import CheckFinished, CheckOutput, CheckStarted, Emit
from workbench.store.secrets import redact

LONGEST_LINE = 200


class CheckEnv(Struct):
    """Where and how checks run."""

    root: Path
    timeout: float
    emit: Emit
    stop: Event
    env: Mapping[str, str] | None = None


@functools.cache
def _bash() -> str:
    if path := shutil.which("bash"):
        return path
    raise Incomplete("bash is not on the PATH. Install it: checks run in bash.")


def run_script(bench: CheckEnv, name: str, script: str) -> Finished:
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    return run_process(
        [_bash(), "-c", script, "bash"],
        bench.root,
        bench.timeout,
        env=bench.env,
        stop=bench.stop,
        on_output=lambda chunk: bench.emit(CheckOutput(name, decoder.decode(chunk))),
    )


def run_check(bench: CheckEnv, criterion: Criterion) -> tuple[CheckResult, str]:
    """The result, and the output that was kept."""
    command, expect = criterion.command or "", parse_expect(criterion.expect)
    bench.emit(CheckStarted(criterion.id, command))
    finished, lost = _run_watching_masks(bench, criterion.id, command)
    output = readable(finished.output)
    if finished.exit is None:
        why = f"did not finish in {bench.timeout:g} s"
        judged = RunReading("broken", output.rstrip().rpartition("\n")[2] or why, why)
    else:
        hidden = [(mask, status) for mask, status in lost if not mask.excuses(status, expect)]
        code = hidden[0][1] if hidden and finished.exit == 0 else finished.exit
        judged = read_outcome(command, code, output, expect)
        if code != finished.exit and judged.outcome == "fail":
            judged.why = f"exit {code}, hidden by {hidden[0][0].by}"
    output = redact(output)
    quoted = quoted_run(criterion.claim.evidence) if criterion.claim else None
    result = CheckResult(
        id=criterion.id,
        check_hash=criterion.check_hash,
        outcome=judged.outcome,
        exit=finished.exit,
        line=(redact(judged.line).strip("= \t") or judged.line.strip())[:LONGEST_LINE],
        seconds=round(finished.seconds, 3),
        why=judged.why,
        quoted=quoted[1] if quoted and holds_quote(output, quoted[1]) else "",
    )
    bench.emit(CheckFinished(result))
    return result, output


def holds_quote(output: str, quote: str) -> bool:
    return line_holding(comparable(quote), comparable(output)) is not None


def _run_watching_masks(
    bench: CheckEnv, name: str, command: str
) -> tuple[Finished, list[tuple[Mask, int]]]:
    """Note each status that the command would discard, without changing what it does."""
    if not (masks := find_masks(command)):
        return run_script(bench, name, command), []
    edits = [(mask.start, "{ ") for mask in masks]
    by_depth = sorted(enumerate(masks), key=lambda pair: -pair[1].start)
    edits += [(mask.end, f" || __lost {number}; }}") for number, mask in by_depth]
    for position, text in sorted(edits, key=lambda edit: edit[0])[::-1]:
        command = command[:position] + text + command[position:]
    with tempfile.NamedTemporaryFile("r", prefix="workbench-") as notes:
        note = f'__lost() {{ local s=$?; echo "$1 $s" >>{shlex.quote(notes.name)}; return $s; }}'
        finished = run_script(bench, name, f"{note}; {command}")
        noted = dict.fromkeys(notes)
    return finished, [(masks[int(n)], int(status)) for n, status in map(str.split, noted)]
