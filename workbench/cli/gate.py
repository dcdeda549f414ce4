"""gate."""

from pathlib import Path

import click

from workbench.cli.common import begin, plan_argument
from workbench.cli.output import json_option, say, say_json
from workbench.gate.verdict import Verdict, reveal
from workbench.marks import MARKS, SEVERITY_TONES
from workbench.text import shorten, squeeze

_EXIT_CODES = {"pass": 0, "blocked": 1, "sealed": 3}


@click.command()
@plan_argument
@json_option
def gate(plan: Path | None, as_json: bool) -> int:
    """Exits 0 for pass, 1 for blocked and 3 for sealed."""
    work = begin(plan, as_json, revealing=True)
    verdict = reveal(work)
    if as_json:
        receipt = work.state.revealed if verdict.verdict == "pass" else None
        keys = ("verdict", "scope", "reasons", "rules")
        say_json(**{key: getattr(verdict, key) for key in keys}, receipt=receipt)
    else:
        say_verdict(verdict)
    return _EXIT_CODES[verdict.verdict]


def say_verdict(verdict: Verdict) -> None:
    if verdict.verdict == "sealed":
        say(("SEALED", "warn"), f"  {verdict.reasons[0]}")
        return
    for rule in verdict.rules:
        symbol, tone = MARKS["fail" if rule.reasons else "pass"]
        say((f"{symbol} ", tone), rule.name)
        for reason in rule.reasons:
            say(f"    {reason}")
        for each in rule.findings:
            name = (f"    {each.id}", SEVERITY_TONES[each.severity])
            say(name, f"  {each.place}  {shorten(squeeze(each.claim), 90)}")
    if verdict.prose:
        say((f"\n{verdict.prose}\n", "quiet"))
    word = (verdict.verdict.upper(), "good" if verdict.verdict == "pass" else "bad")
    say(word, f"  {verdict.meaning}", (f"  ({verdict.gate})", "quiet"))
