"""Run one criterion's check in bash."""

import codecs
import functools
import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from threading import Event

from msgspec import Struct
from msgspec.structs import replace

from workbench.contract.outcome import RunReading, last_line, read_outcome, readable
from workbench.contract.recorded_runs import holds_quote
from workbench.domain.criteria import CheckResult
from workbench.errors import Incomplete
from workbench.plan.claims import quoted_run
from workbench.plan.expect import Expect, parse_expect
from workbench.plan.hidden_failures import Mask, Unwatchable, find_masks
from workbench.plan.inspections import only_inspects
from workbench.plan.model import Criterion
from workbench.process import Finished, run_process
from workbench.progress import CheckFinished, CheckOutput, CheckStarted, Emit
from workbench.runners.probes import LeaveOut, keeping_probe, probe_settings
from workbench.runners.reading import read_roll
from workbench.runners.roll import Roll, red_cases
from workbench.scratch_folders import scratch_folder
from workbench.shell.watch import noted_failures, watching
from workbench.store.secrets import redact

LONGEST_LINE = 200
_NOT_INSTALLED = (
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "command not found",
)
_CLOCK_TICK = 0.01
"""A file's time comes from a coarser clock than ours."""


class CheckEnv(Struct):
    """Where and how checks run."""

    root: Path
    timeout: float
    emit: Emit
    stop: Event
    env: Mapping[str, str] | None = None
    """With the probes in it, if there is a `folder`."""
    folder: Path | None = None
    """Where the probes write."""
    leave_out: LeaveOut | None = None
    """The tests that need not run. Without it, a check runs just as it is written."""


class CheckRun(Struct):
    result: CheckResult
    output: str
    roll: Roll | None


class _LostStatus(Struct):
    mask: Mask
    status: int


@functools.cache
def _bash() -> str:
    path = shutil.which("bash")
    if path is None:
        raise Incomplete("bash is not on the PATH. Install it: checks run in bash.")
    return path


def run_script(env: CheckEnv, name: str, script: str) -> Finished:
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    return run_process(
        [_bash(), "-c", script, "bash"],
        env.root,
        env.timeout,
        env=env.env,
        stop=env.stop,
        on_output=lambda chunk: env.emit(CheckOutput(name, decoder.decode(chunk))),
    )


def run_check(env: CheckEnv, criterion: Criterion) -> CheckRun:
    command = criterion.command or ""
    env.emit(CheckStarted(criterion.id, command))
    log = None
    if env.folder and not only_inspects(command):
        command = keeping_probe(command)
        log = env.folder / f"{os.urandom(8).hex()}.roll"
        env = replace(env, env={**(env.env or {}), **probe_settings(log, env.root, env.leave_out)})
    started = time.time() - _CLOCK_TICK
    masks = find_masks(command)
    lost: list[_LostStatus] = []
    if isinstance(masks, Unwatchable) or not masks:
        finished = run_script(env, criterion.id, command)
    else:
        finished, lost = _run_watching_masks(env, criterion.id, command, masks)
    output = readable(finished.output)
    roll = read_roll(env.root, command, output, log, started) if log else None
    expect = parse_expect(criterion.expect)
    if finished.exit is None:
        why = f"did not finish in {env.timeout:g} s"
        reading = RunReading("broken", last_line(output) or why, why)
    else:
        reading = _read_run(command, finished.exit, output, expect, lost)
    if roll and roll.cases and reading.outcome == "pass" and expect.exit == 0:
        reading = _held_to_roll(reading, roll, command)
    if isinstance(masks, Unwatchable) and reading.outcome == "pass":
        why = redact(f"could hide a failure: {masks.reason}. {masks.remedy}")
        reading = RunReading("broken", reading.line, why)
    output = redact(output)
    result = CheckResult(
        id=criterion.id,
        check_hash=criterion.check_hash,
        outcome=reading.outcome,
        exit=finished.exit,
        line=(redact(reading.line).strip("= \t") or reading.line.strip())[:LONGEST_LINE],
        seconds=round(finished.seconds, 3),
        why=reading.why,
        quoted=_confirmed_quote(criterion, output),
        runner=roll.runner if roll else "",
        ran=roll.ran if roll else 0,
        lacks_software=reading.outcome == "fail" and any(sign in output for sign in _NOT_INSTALLED),
    )
    env.emit(CheckFinished(result))
    return CheckRun(result, output, roll)


def _held_to_roll(reading: RunReading, roll: Roll, command: str) -> RunReading:
    """The tests' own results show what an exit code and a summary can hide."""
    red = red_cases(roll)
    if red and "! " not in command:
        return RunReading("fail", f"{red[0].name} failed", "the check hid that")
    if not (red or roll.passed):
        return RunReading("vacuous", reading.line, "no test ran")
    return reading


def _confirmed_quote(criterion: Criterion, output: str) -> str:
    """The line that the criterion's claim quotes, if the output has it."""
    quoted = quoted_run(criterion.claim.evidence) if criterion.claim else None
    if quoted and holds_quote(output, quoted[1]):
        return quoted[1]
    return ""


def _read_run(
    command: str, code: int, output: str, expect: Expect, lost: list[_LostStatus]
) -> RunReading:
    hidden = [loss for loss in lost if not loss.mask.excuses(loss.status, expect)]
    if code != 0 or not hidden:
        return read_outcome(command, code, output, expect)
    reading = read_outcome(command, hidden[0].status, output, expect)
    if reading.outcome == "fail":
        reading.why = f"exit {hidden[0].status}, hidden by {hidden[0].mask.by}"
    return reading


def _run_watching_masks(
    env: CheckEnv, name: str, command: str, masks: list[Mask]
) -> tuple[Finished, list[_LostStatus]]:
    """Note each status that the command would discard, without changing what it does."""
    spans = []
    owners = []
    for mask in masks:
        for span in mask.spans:
            spans.append(span)
            owners.append(mask)
    with scratch_folder("statuses") as folder:
        notes = folder / "notes"
        # Held open, since the check may empty the temporary folder.
        with notes.open("w+") as file:
            finished = run_script(env, name, watching(command, spans, str(notes)))
            failures = noted_failures(file.read())
    return finished, [_LostStatus(owners[index], status) for index, status in failures]
