import json
import re
from pathlib import Path

import pytest

from tests.support.driver import in_event_loop, opened
from tests.support.project import table
from workbench.contract.outcome import read_outcome, readable
from workbench.plan.expect import Expect, parse_expect

RUNS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data/runner-outputs.jsonl").read_text().splitlines()
]
DECIDABLE = [run for run in RUNS if run["decidable"]]


def outcome(run, **changes):
    run = run | changes
    return read_outcome(
        run["command"], run["exit"], readable(run["output"]), run.get("expect", Expect())
    )


def test_every_decidable_run_gets_its_exact_outcome_and_a_deciding_line():
    assert len(DECIDABLE) == 173
    assert [(r["runner"], r["case"]) for r in DECIDABLE if outcome(r).outcome != r["truth"]] == []
    assert all(outcome(run).line for run in DECIDABLE)


def test_the_rules_do_not_lean_on_durations_line_endings_or_the_command():
    for run in (run for run in DECIDABLE if run["runner"] not in ("shell", "npm")):
        output = re.sub(r"\d+\.\d+(?= ?m?s)", "17.25", run["output"]).replace("\n", "\r\n")
        found = outcome(run, output=output, command="make test").outcome
        assert (found == "pass") == (run["truth"] == "pass"), (run["runner"], run["case"])


def test_a_matching_expect_never_rescues_a_vacuous_run():
    for run in (run for run in DECIDABLE if run["truth"] == "vacuous"):
        assert outcome(run, expect=Expect(exit=run["exit"], pattern=".")).outcome == "vacuous"


def test_hidden_failures_fail_and_ordinary_pipes_keep_their_meaning(project):
    checks = {
        "ls missing | tail -1": "fail",
        "ls missing || true": "fail",
        "ls missing; echo $?": "fail",
        "ls app.py | tail -1": "pass",
        "yes | head -1": "pass",
        "yes | grep -q y": "pass",
        "grep absent app.py | wc -l": "pass",
        "! grep -q absent app.py": "pass",
        "no-such-program": "broken",
    }
    rows = [(f"AC-{n}", "It holds", check) for n, check in enumerate(checks)]
    project.write("plan.md", table(*rows))
    found = project.run("verify", "--yes", "--json", code=1).by_id("outcome")
    assert dict(zip(checks, found.values(), strict=True)) == checks


CAPTURED = ("AC-1", "It greets", 'out=$(python app.py); echo "$out"', "hello")
# X stands for a script.
MASKED = [
    'out=$(X); echo "$out"',
    "t() { X; }; t | tail -1",
    "function t { X; }; t | tail -1",
    "t() { X || true; }; t",
    "t() { X; return 0; }; t",
    "t() { X || exit 1; }; t | tail -1",
    "t() { set -e; X; ls; }; t | tail -1",
    "last() { tail -1; }; X | last",
    "case a in a) X | tail -1;; esac",
    "eval $'X <<EOF | tail -1\\nit\\'s\\nEOF'",
    "eval $'out=$(X <<EOF | tail -1\\ntext\\nEOF\\n); echo $out'",
    "eval $'bash <<EOF\\nX | tail -1\\nEOF'",
    "eval $'ls | sort | cat\\nX >/dev/null # note\\necho done'",
    "eval $'X \\\\\\n | tail -1'",
    "(X; echo done)",
    "(X) | tail -1",
    "bash -c 'X | tail -1'",
    'sh -c "cd $PWD && X | tail -1"',
    "timeout 20 bash -ec 'X || true'",
    "eval X '|' tail -1",
    'echo "$(X)"',
    "export x=$(X)",
    "t() { local x=$(X); }; t",
    "x=$(X | tail -1)",
    "cat <(X)",
    "echo 'é😀' && X | tail -1",
    "time X | tail -1",
    "time { X; } | tail -1",
    "! false && X || true",
    "X || { echo failed; }",
    "if X | tail -1; then ls; else exit 1; fi",
    "X & wait",
    "X || { echo failed; exit; }",
    "X || rc=$?",
    "X | awk '{print $1}'",
    "set +e; X; set -e",
    'for n in 1 2; do test -n "$n" || continue; test $n = 2 || X; done',
    "X | cat; echo ${PIPESTATUS[0]}",
]


def outcomes(project, checks):
    rows = [(f"AC-{n}", "It holds", check) for n, check in enumerate(checks)]
    project.write("plan.md", table(*rows))
    found = project.run("verify", "--yes", "--json", code=None).by_id("outcome")
    return dict(zip(checks, found.values(), strict=True))


@pytest.mark.parametrize(("status", "wanted"), [(3, "fail"), (0, "pass")])
def test_a_masked_script_decides_its_check(project, status, wanted):
    project.write("chk.py", f"print('ran'); raise SystemExit({status})\n")
    checks = [check.replace("X", "python chk.py") for check in MASKED]
    assert outcomes(project, checks) == dict.fromkeys(checks, wanted)


def test_a_status_that_was_meant_to_be_let_through_is(project):
    checks = [
        "sleep 9 & ls app.py; kill $!",
        'test "$(grep -c absent app.py || true)" = 0',
        'test "$(false; echo $?)" = 1',
        "n=$(grep -c absent app.py || true); test $n = 0",
        "tidy() { rm absent || true; }; tidy; ls",
        'echo "$(<app.py)" | tail -1 | grep Nothing',
        "! false | grep x",
        "ls | cat; exit ${PIPESTATUS[0]}",
        "coproc true",
        "grep -q absent app.py && exit 1 || exit 0",
        "grep -q absent app.py && { echo found; exit 1; }; echo clean",
        "false || rc=$?; test $rc = 1",
        "false | awk 'END { exit NR }'",
    ]
    assert outcomes(project, checks) == dict.fromkeys(checks, "pass")


def test_what_cannot_be_watched_never_passes(project):
    checks = [
        "coproc true; ls absent | tail -1",
        "bash -c 'coproc true; ls absent | tail -1'",
        "ls absent &",
        "trap 'exit 0' EXIT; false",
        "c='ls absent | tail -1'; eval \"$c\"",
        "find app.py -exec sh -c 'ls absent | tail -1' {} +",
    ]
    assert outcomes(project, checks) == dict.fromkeys(checks, "broken")
    assert "Move it to a script" in project.run("verify", "--yes", code=None).text
    assert project.run("lint", code=1).text.count("never passes") == len(checks)


def test_a_check_that_answers_only_in_words_needs_an_expect(project):
    wanted = {
        "ls && echo ok || echo no": "vacuous",
        "if false; then echo ok; else echo no; fi": "vacuous",
        "cd . && if false; then echo ok; fi": "vacuous",
        "if false; then echo ok; else echo no; exit 1; fi": "fail",
        "if true; then ls app.py; fi": "pass",
        "for n in 1 2; do false && break; sleep 0; done": "vacuous",
        "for n in 1 2; do false && break || sleep 0; done": "vacuous",
        "for n in 1 2; do false || break; done": "vacuous",
        "for n in 1 2; do if false; then break; fi; done": "vacuous",
        "for n in 1 2; do false && break; done": "fail",
        "for n in 1 2; do test $n = 2 && break; done": "pass",
        "for n in 1 2; do test $n = 2 && exit 0; sleep 0; done; exit 1": "pass",
        r"find app.py -exec false {} \;": "vacuous",
        "find app.py -exec false {} +": "fail",
    }
    assert outcomes(project, list(wanted)) == wanted
    assert project.run("lint", code=1).out.count("exits 0 either way") == 8
    project.write("plan.md", table(("AC-1", "It holds", "if true; then echo ok; fi", "ok")))
    project.run("verify", "--yes")


def test_a_failed_doctest_is_read_from_its_output(project):
    project.write("app.py", '"""\n>>> 1\n2\n"""\n')
    check = "python -m doctest app.py; ls"
    assert outcomes(project, [check]) == {check: "fail"}


def test_lint_warns_of_a_runner_whose_output_is_only_searched(project):
    project.write("plan.md", table(("AC-1", "It holds", "pytest -q 2>&1 | grep -q passed")))
    assert "`| grep` hides the exit code" in project.run("lint", "--strict", code=1).out


@pytest.mark.parametrize(("holds", "wanted"), [(False, "fail"), (True, "pass")])
def test_a_runner_decides_its_check_whatever_reads_its_output(project, holds, wanted):
    project.write("test_it.py", f"def test_a():\n    pass\ndef test_b():\n    assert {holds}\n")
    checks = [
        "python -m pytest -q 2>&1 | grep -q passed",
        "python -m pytest -q | tail -1 | grep -q passed",
        "t() { python -m pytest -q; }; t | grep -q passed",
        "(cd . && python -m pytest -q) | grep -q passed",
        'test -n "$(python -m pytest -q | grep passed)"',
        '[[ "$(python -m pytest -q)" == *passed* ]]',
        # These readers stop early, which must not fail a good run.
        "python -m pytest -v | grep -q 'test_a PASSED'",
        "python -m pytest -v | head -1",
        "bash -ec 'python -m pytest -v | head -1'",
    ]
    assert outcomes(project, checks) == dict.fromkeys(checks, wanted)


def test_a_syntax_error_is_reported_in_the_words_of_bash(project):
    project.write("plan.md", table(("AC-1", "It holds", "if true; then")))
    assert "syntax error" in project.run("verify", "--yes", code=None).text


@in_event_loop
async def test_a_check_that_echoes_what_it_captured_goes_through_every_step(project):
    project.relax_gate()
    project.write("plan.md", table(CAPTURED))
    assert "hides the exit code" in project.run("lint").text
    project.freeze(CAPTURED)
    project.implement("print('hello')\n")
    project.run("review", "plan.md", "--reviewer", "rules")
    async with opened(project) as screen:
        await screen.see("It greets")


@pytest.mark.parametrize(
    ("command", "expect", "wanted"),
    [
        ("echo 12 passed", "2 passed", "fail"),
        ("echo version 1.2", r"/\d\.\d/", "pass"),
        ("exit 4", "exit 4", "pass"),
        ("true", "exit 4", "fail"),
        ("echo noise", "no output", "fail"),
        ("echo ready; false", "ready", "fail"),
    ],
)
def test_each_form_of_expect(project, command, expect, wanted):
    project.write("plan.md", table(("AC-1", "It holds", command, expect)))
    assert project.run("verify", "--yes", "--json", code=None).by_id("outcome") == {"AC-1": wanted}


def test_a_count_of_any_length_is_read():
    judged = read_outcome("make test", 0, f"Ran {'9' * 5000} tests in 1s\n\nOK\n", parse_expect(""))
    assert judged.outcome == "pass"


def test_a_count_of_skipped_tests_of_any_length_is_read():
    output = f"Ran 1 test in 1s\n\nOK (skipped={'9' * 5000})\n"
    assert read_outcome("make test", 0, output, parse_expect("")).outcome == "vacuous"
