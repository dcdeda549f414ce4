import pytest

from tests.support.project import GREETS, table
from workbench.plan.lint import lint
from workbench.plan.read import parse_plan


def rules(text):
    return [(problem.line, problem.rule) for problem in lint(parse_plan(text, "plan.md"))]


@pytest.mark.parametrize(
    ("row", "rule"),
    [
        (GREETS, "duplicate-id"),
        (("AC-2", "It runs", "if true; then"), "syntax"),
        (("AC-2", "It runs", "pytest <test file>"), "placeholder"),
        (("AC-2", "It runs", "echo done"), "cannot-fail"),
        (("AC-2", "It runs", "pytest", "/.*/"), "cannot-fail"),
        (("AC-2", "It runs", "pytest | tail -1"), "masked-exit"),
        (("AC-2", "It runs", "t() { pytest; }; t | tail -1"), "masked-exit"),
        (("AC-2", "It runs", "eval $'make\\npytest | tail -1'"), "masked-exit"),
        (("AC-2", "It runs", "coproc pytest | tail -1"), "unwatchable"),
        (("AC-2", "It works well", "pytest"), "unobservable"),
        (("AC-2", "It runs", "prove t"), "blind-spot"),
    ],
)
def test_each_fault_is_named_at_its_line(row, rule):
    assert (8, rule) in rules(table(GREETS, row))


def test_a_split_cell_and_a_plan_of_guards():
    assert rules(table(("AC-1", "It runs", "a | b")).replace("\\|", "|")) == [(7, "split-cell")]
    assert rules(table((*GREETS, "guard"))) == [(7, "only-guards")]


def test_a_syntax_error_is_named_once():
    assert rules(table(("AC-1", "It runs", "if true; then"))) == [(7, "syntax")]


def test_a_sound_plan_is_quiet():
    assert rules(table(GREETS, ("AC-2", "It lists x", "ls | grep -q x"))) == []


def test_a_field_without_its_separator_is_not_quietly_dropped():
    assert rules("- AC-1 Lists · check: `ls` - expect: app\n") == [(1, "unseparated-field")]


def test_a_header_that_is_out_of_step_with_its_table_is_not_guessed_at():
    shifted = "x | ID | Criterion | Check |\n|---|---|---|\n| AC-1 | It runs | `make` |\n"
    assert (1, "uneven-header") in [(p.line, p.rule) for p in parse_plan(shifted, "p.md").problems]
