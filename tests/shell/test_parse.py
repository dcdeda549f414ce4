import subprocess
import sys

import pytest

from workbench.plan.hidden_failures import Unwatchable, find_masks
from workbench.shell.calls import calls_in
from workbench.shell.parse import parse
from workbench.shell.syntax import Unparsed


def outline(text):
    parts = []
    for pipeline in parse(text).pipelines:
        stages = [",".join(stage.values) or stage.kind for stage in pipeline.stages]
        sign = "!" if pipeline.negated else ""
        parts.append(f"{sign}{'|'.join(stages)} {pipeline.then}")
    return " ".join(parts)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a && b | c > f d | e", "a && b|c,d|e ;"),
        ("a | b | c\nd > f", "a|b|c ; d ;"),
        ("a | b | c # note\nif d; then e > f; fi", "a|b|c ; if ;"),
        ("a <<EOF | b && c; d\n'\nEOF\ne", "a|b && c ; d ; e ;"),
        ("a <<A <<-B\n1\nA\n\t2\n\tB\nb", "a ; b ;"),
        ("a '<<A'\nb\nA", "a,<<A ; b ; A ;"),
        ("a\n\\b c", "a ; b,c ;"),
        ("a\n\\\nb", "a ; b ;"),
        ("a\\\nb \\ c;", "ab, c ;"),
        ("a $(b)c$d/e", "a,$(b)c$d/e ;"),
        ("a b\\\n 2>f\nc # d \\\n e", "a,b ; c ; e ;"),
        ("u=a@b%c d; ((i=0))", "d ; ((i=0)) ;"),
        ("a - 2>&1 0<f <<<x 3<>y {n}>z >&- b", "a,-,b ;"),
        ("x=$(a) 2>f && b", "simple && b ;"),
        ("time -p { a; } | b", "group|b ;"),
        ("! { a; } || ! ! b", "!group || b ;"),
        ("{ (a) }", "group ;"),
        ("a == b | c", "a,==,b|c ;"),
        ("é 😀 $'\\x41\\n' \"\\$\\a\" | b", "é,😀,A\n,$\\a|b ;"),
    ],
)
def test_what_the_grammar_misreads_is_read_as_bash_reads_it(text, wanted):
    assert outline(text) == wanted


@pytest.mark.parametrize(
    "text", ["a |", "a &&", "fi", "{ a", "a 'b", "a <<EOF\nb", "a $(b", "a $'b\\'", "a >"]
)
def test_what_is_not_whole_is_unparsed_and_never_unmasked(text):
    assert isinstance(parse(text), Unparsed)
    assert isinstance(find_masks(f"b; {text}"), Unwatchable)


@pytest.mark.parametrize(
    "piece", ["$(", "a|", "! ", '"<<A"\nA\n', "\0", "\ud800", "eval ", "f(){ f;f; };f;", "cd a;"]
)
def test_repetition_neither_hangs_nor_crashes(piece):
    text = piece * (30_000 // len(piece)) + "\nlast | tail"
    assert calls_in(text, "/")[-2].program == "last"
    assert find_masks(text)


@pytest.mark.parametrize("depth", [10, 39, 3000])
@pytest.mark.parametrize(("opener", "closer"), [("a $(", ")"), ("( ", " )"), ("f() { ", "; }; f")])
def test_nesting_neither_hangs_nor_crashes(opener, closer, depth):
    text = opener * depth + "inner | tail" + closer * depth
    assert "inner" in [call.program for call in calls_in(text, "/")]
    assert find_masks(text)


def test_plain_commands_do_not_load_the_grammar():
    code = (
        "import sys; from workbench.shell.calls import calls_in;"
        "calls_in('cd a && grep -q \"b c\" d', '/'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "workbench.shell.calls" in loaded
    assert not {"ast_grep_py", "msgspec", "click", "subprocess"} & set(loaded.split())


@pytest.mark.parametrize(
    "text", ["a && { }; b", "a && { # c\n}; b", "if a; then\nfi; b", "for i in 1; do\ndone; b"]
)
def test_an_empty_body_is_unparsed(text):
    assert isinstance(parse(text), Unparsed)
    assert isinstance(find_masks(text), Unwatchable)
