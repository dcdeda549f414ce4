"""gate."""

from pathlib import Path

import click

from workbench.cli.common import open_work, say_blockers
from workbench.cli.options import (
    plan_argument,
)
from workbench.cli.output import (
    json_option,
    say,
    say_json,
)
from workbench.domain.blockers import reasons
from workbench.gate.conditions import Condition
from workbench.gate.receipt import reveal
from workbench.gate.verdict import Verdict
from workbench.marks import MARKS, SEVERITY_TONES
from workbench.store.state import State
from workbench.text import shorten, squeeze

_EXIT_CODES = {"pass": 0, "blocked": 1, "sealed": 3}


@click.command()
@plan_argument
@json_option
def gate(plan: Path | None, as_json: bool) -> int:
    """Exits 0 for pass, 1 for blocked and 3 for sealed."""
    work = open_work(plan, as_json, revealing=True)
    verdict = reveal(work)
    if as_json:
        _say_json(verdict, work.state)
    elif verdict.verdict == "sealed":
        say_blockers(verdict.blockers)
        say(("SEALED", "warn"), f"  {verdict.meaning}")
    else:
        _say_opened(verdict)
    return _EXIT_CODES[verdict.verdict]


def _say_opened(verdict: Verdict) -> None:
    for condition in verdict.conditions:
        _say_condition(condition)
    if verdict.prose:
        say((f"\n{verdict.prose}\n", "quiet"))
    tone = "good" if verdict.verdict == "pass" else "bad"
    say((verdict.verdict.upper(), tone), f"  {verdict.meaning}", (f"  ({verdict.gate})", "quiet"))


def _say_condition(condition: Condition) -> None:
    symbol, tone = MARKS["pass" if condition.is_met else "fail"]
    say((f"{symbol} ", tone), condition.name)
    say_blockers(condition.blockers, mark="    ")
    for finding in condition.findings:
        name = (f"    {finding.id}", SEVERITY_TONES[finding.severity])
        say(name, f"  {finding.place}  {shorten(squeeze(finding.claim), 90)}")


def _say_json(verdict: Verdict, state: State) -> None:
    rules = [
        {"name": each.name, "reasons": reasons(each.blockers), "findings": each.findings}
        for each in verdict.conditions
    ]
    say_json(
        verdict=verdict.verdict,
        scope=verdict.scope,
        reasons=reasons([verdict.seal] if verdict.seal else verdict.blockers),
        rules=rules,
        receipt=state.revealed if verdict.verdict == "pass" else None,
        blockers=verdict.blockers,
    )
