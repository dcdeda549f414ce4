import json
import re
import time
from pathlib import Path

import pytest

from workbench.contract.outcome import read_outcome, readable
from workbench.plan.exit_statuses import is_test_runner
from workbench.plan.expect import Expect
from workbench.runners.counts import Count, count_tests
from workbench.runners.summaries import FALLBACKS, RUNNERS, find_line, plain_parts
from workbench.shell.parse import parse


def load(name):
    lines = (Path(__file__).parents[1] / "data" / name).read_text().splitlines()
    runs = [json.loads(line) for line in lines]
    return {f"{run['runner']} {run['case']}": run for run in runs}


FIRST = load("runner-outputs.jsonl")
MORE = load("more-runner-outputs.jsonl")
RUNS = FIRST | MORE


def text(name):
    return readable(RUNS[name]["output"])


def outcome(name, output=None):
    run = RUNS[name]
    return read_outcome(run["command"], run["exit"], output or text(name), Expect()).outcome


def figures(output):
    count = count_tests(output)
    return count and (count.passed, count.failed)


# What is made of the runs whose exit code and output cannot decide.
UNDECIDABLE = {
    "bun expected-failure": "pass",
    "dotnet not-a-test-project": "pass",
    "gradle all-skipped": "pass",
    "gradle only-skips-logged": "vacuous",
    "jasmine missing-file": "vacuous",
    "playwright missing-file": "vacuous",
    "playwright pass-with-no-tests": "pass",
    "pnpm filter-no-test-script": "pass",
    "vitest expected-failure-json": "pass",
    "vitest missing-file-json": "vacuous",
    "vitest missing-file-junit": "vacuous",
}
# Where the output does not hold the true count, or the run is one of the first, which have none.
COUNTED_AS = {
    (0, 0): "gradle only-skips-logged, pytest xfail-only-body-ran, pytest missing-node-id, "
    "cargo trap-pass-tail-shows-only-doctests, pytest masked-missing-file-tail, "
    "jest syntax-error, jest missing-file, jest passWithNoTests-missing-file, "
    "vitest import-error, vitest missing-file, vitest passWithNoTests-missing-file, "
    "prove import-error",
    (1, 0): "bun expected-failure, vitest expected-failure-json, gradle all-skipped, "
    "go all-skipped-indistinguishable-from-pass, "
    "prove all-skipped-block-indistinguishable-from-pass, "
    "jest trap-one-of-two-named-files-missing, jest one-suite-passes-one-fails-to-load, "
    "vitest trap-one-of-two-named-files-missing, vitest one-suite-passes-one-fails-to-load, "
    "mocha trap-one-of-two-named-files-missing",
    (0, 1): "go fail, gradle fail, gradle fail-with-skip, gradle ignore-failures, "
    "pytest import-error, pytest import-error-quiet, pytest missing-fixture, pytest xpass-strict, "
    "pytest trap-fail-prints-passed, pytest trap-assertion-mentions-import-error, "
    "pytest colour-fail, pytest masked-fail-tail, pytest masked-fail-or-true, "
    "pytest masked-fail-echo, unittest missing-file-py3.11, unittest missing-file-py3.13, "
    "unittest import-error-py3.13, cargo masked-fail-tail, go compile-error, "
    "node-test import-error, node-test syntax-error, node-test spec-fail, "
    "ctest executable-not-built, bats missing-file, maven masked-fail-ignore",
    None: "gradle quiet-fail, dotnet not-a-test-project, playwright pass-with-no-tests, "
    "unittest script-without-main-silent, mocha masked-fail-tail",
}
EXCEPTIONS = {name: count for count, names in COUNTED_AS.items() for name in names.split(", ")}
USUAL = {"pass": (1, 0), "fail": (1, 1), "vacuous": (0, 0), "broken": None}
LAUNCHERS = ("shell", "npm", "pnpm", "turbo")


def test_the_recordings_are_all_loaded_and_name_no_machine():
    assert (len(FIRST), len(RUNS)) == (185, 185 + len(MORE))
    assert {name for name, run in MORE.items() if not run["decidable"]} == set(UNDECIDABLE)
    assert not re.search(r"/(?:tmp|root|home|work|usr)/", json.dumps(MORE))


@pytest.mark.parametrize("name", MORE)
def test_the_outcome_of_a_recorded_run(name):
    assert outcome(name) == UNDECIDABLE.get(name, RUNS[name]["truth"])


@pytest.mark.parametrize("name", RUNS)
def test_the_count_of_a_recorded_run(name):
    run, found = RUNS[name], figures(text(name))
    if name in EXCEPTIONS:
        assert found == EXCEPTIONS[name]
    elif run["runner"] in LAUNCHERS and (name in FIRST or "workspace-" not in name):
        assert found == ((1, 0) if run["truth"] == "pass" else None)
    elif name in FIRST:
        assert found == USUAL[run["truth"]]
    elif found is None:
        # It stopped before its summary.
        assert (run["truth"], run["passed"], run["failed"]) == ("broken", 0, 0)
    else:
        assert found == (run["passed"], run["failed"])


WORKSPACE = {"vitest", "node --test", "TAP (bats)"}
READERS = {
    "ava": {"ava", "node --test", "TAP (bats)"},  # `ava --tap` ends as Node does.
    "bats": {"bats --pretty", "TAP (bats)"},
    "dotnet": {"dotnet test"},
    "jest": {"jest", "jest or vitest, as JSON"},
    "nextest": {"cargo nextest", "cargo"},
    "node-test": {"node --test", "TAP (bats)"},
    "pnpm": {"pnpm", *WORKSPACE},
    "prove": {"prove", "TAP (bats)"},
    "shell": {"make"},
    "turbo": {"turbo", *WORKSPACE},
    "vitest": {"vitest", "jest or vitest, as JSON", "vitest, as JUnit"},
}


@pytest.mark.parametrize("entry", RUNNERS + FALLBACKS, ids=lambda entry: entry.name)
def test_an_entry_reads_its_own_recordings_and_no_others(entry):
    read = set()
    for name, run in RUNS.items():
        for part in filter(entry.may_have_written, plain_parts(text(name))):
            signs = [find_line(sign, part) for _, sign in entry.signs]
            if any(signs) or (entry.tallies and entry.tallies(part)):
                read.add(run["runner"])
    own = {entry.name.lower()} | {name for name in READERS if entry.name in READERS[name]}
    assert read
    assert read <= own


PASSES = [name for name, run in RUNS.items() if run["case"] == "mixed-pass-skip"]
PASSES += ["unittest pass-py3.11", "node-test pass", "jest pass-json", "vitest pass-junit"]


@pytest.mark.parametrize("name", PASSES)
def test_runs_in_a_row_are_summed(name):
    assert figures(text("minitest fail") + text(name)) == (2, 1)
    if name != "gradle mixed-pass-skip":  # It counts tasks by name.
        assert figures(text(name) * 3) == (3, 0)


def test_a_count_names_the_runner_that_ran_most():
    assert count_tests(text("pytest pass") + text("rspec fail")) == Count("rspec", 2, 1)


@pytest.mark.parametrize("mark", ["packages/x test: ", "@demo/x:test: ", "x:test:unit: "])
def test_a_package_mark_hides_nothing(mark):
    for name, run in RUNS.items():
        if run["runner"] not in LAUNCHERS and run["output"]:
            marked = "".join(f"{mark}{line}\n" for line in text(name).splitlines())
            assert outcome(name, marked) == outcome(name), name
            assert count_tests(marked) == count_tests(text(name)), name


def test_packages_that_run_side_by_side_are_read_apart():
    lines = text("bun fail").splitlines()
    output = "a unit$ bun test\nb unit$ bun test\n"
    output += "".join(f"a unit: {line}\nb unit: {line}\n" for line in lines)
    assert figures(output) == (2, 2)


@pytest.mark.parametrize(
    "output",
    [
        "",
        "Copied 3 files in 0.2s\n",
        "Summary:\n  10 copied\n  3 skipped\n",
        "3 warnings in main.c\nerror: something\n",
        "smoke test: 1 passed in 0.1s\n",
        "> Task :compileJava\n> Task :testClasses\nBUILD SUCCESSFUL in 1s\n",
    ],
)
def test_other_output_has_no_count(output):
    assert count_tests(output) is None
    assert read_outcome("./check", 0, output, Expect()).outcome == "pass"


def test_a_count_of_any_length_is_read():
    for name in PASSES:
        count_tests(re.sub(r"\b1\b", "9" * 5000, text(name)))


def test_long_output_takes_linear_time():
    everything = "".join(text(name) for name in RUNS if RUNS[name]["runner"] not in LAUNCHERS)
    runs_of = [" ", "1", "\n", ".", "1 passed, ", "a/", " > ", "  1 skipped\n", "<testsuites \n"]
    cues = " ".join(cue for entry in RUNNERS + FALLBACKS for cue in entry.cues)
    outputs = [everything * 4, f"{cues}\n--- PASS: {'a/' * 200_000}\n"]
    outputs.append(f"x:test{'-a' * 200_000}\n")
    outputs += [f"{cues}\n{piece * (400_000 // len(piece))}" for piece in runs_of]
    for output in outputs:
        started = time.process_time()
        count_tests(output)
        read_outcome("make test", 0, output, Expect())
        # Anything quadratic takes minutes.
        assert time.process_time() - started < 10, output[-30:]


@pytest.mark.parametrize(
    ("wanted", "commands"),
    [
        (True, "rspec; bundle exec rspec; ruby -Itest test/a_test.rb; rake test; npx ava; jasmine"),
        (True, "vendor/bin/phpunit; deno test; bun test; npx playwright test; cargo nextest run"),
        (True, "dotnet test; ./gradlew --offline clean :lib:test; ctest; turbo run test"),
        (True, "pnpm --filter a test; pnpm -r test; pnpm exec vitest run"),
        (False, "gradle build -x test; ruby app.rb; deno lint; playwright install; pnpm exec"),
        (False, "cargo nextest list; bundle exec rubocop; pnpm --filter test build; dotnet build"),
    ],
)
def test_which_commands_run_tests(wanted, commands):
    for command in commands.split("; "):
        assert is_test_runner(parse(command).pipelines[0].stages[0]) == wanted, command
