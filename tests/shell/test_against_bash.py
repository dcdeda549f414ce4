"""Generated scripts, run by real bash. WORKBENCH_FUZZ=100 runs a hundred times as many."""

import os
import random
import shlex
import subprocess

from workbench.plan.hidden_failures import Unwatchable, find_masks
from workbench.shell.calls import calls_in
from workbench.shell.watch import noted_failures, watching

CASES = 150 * int(os.environ.get("WORKBENCH_FUZZ", 1))

# Each of these fails if X does, whether or not its exit status says so.
HIDING = [
    "X | tail -1",
    "X 2>&1 | sort | tee /dev/null\necho next >/dev/null",
    "X || true",
    "X || { echo no; }",
    "X; echo $?",
    "X # it's é\necho done",
    "X && echo yes; echo 'é|ü'",
    "X \\\n  | cat",
    "TIMEFORMAT=; time X | cat",
    'echo "é $( X)"',
    "export NAME=$( X)",
    'out=$( X); echo "$out"',
    "cat <( X)",
    "X & wait",
    "for n in 1 2; do X; done",
    "case a in b) ;; a|c) X;; esac",
    "if true; then X; fi",
    "NAME() { X; }; NAME | tail -1",
    "function NAME { X; }\nNAME",
    "set -e; X; echo after",
    "X | cat; echo ${PIPESTATUS[0]}",
    "cat <<NAME >/dev/null; true\n'a | b\nNAME\nX | cat",
    "echo | sort | cat\nif true >/dev/null; then X; fi",
    "cat <<NAME\né $( X )\nNAME\n:",
    "! { false; } && X",
]
SIMPLE = ["ls /dev/null", "ls /dev/null 2>&1 </dev/null /dev/null", "expr 'é>' : ."]


def bash(script, folder):
    done = subprocess.run(
        ["bash", "-c", script], cwd=folder, input=b"", capture_output=True, timeout=20
    )
    return done.returncode, done.stdout


def enclosed(rng, script):
    c_quoted = script.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    double_quoted = "".join(f"\\{c}" if c in '\\"$`' else c for c in script)
    name = f"END{len(script)}"
    return rng.choice(
        [
            f"{{ {script}; }}",
            f"( {script} )",
            f"bash -c {shlex.quote(script)}",
            f'env bash -c "{double_quoted}"',
            f"eval $'{c_quoted}'",
            f"{{ bash <<'{name}'\n{script}\n{name}\n}}",
        ]
    )


def hiding(rng, core):
    script = core
    for depth in range(rng.randint(1, 3)):
        shape = rng.choice(HIDING).replace("NAME", f"n{depth}")
        script = shape.replace("X", enclosed(rng, script) if depth else script)
    return script


def test_watching_changes_nothing_and_no_failure_stays_hidden(tmp_path):
    rng = random.Random(1)
    notes = tmp_path / "the note's file"
    for _ in range(CASES):
        fails = rng.random() < 0.6
        script = hiding(rng, "expr 0" if fails else rng.choice(SIMPLE))
        masks = find_masks(script)
        assert not isinstance(masks, Unwatchable), script
        spans = []
        for mask in masks:
            spans += mask.spans
        notes.write_text("")
        status, output = bash(watching(script, spans, str(notes)), tmp_path)
        assert (status, output) == bash(script, tmp_path), script
        assert bool(status or noted_failures(notes.read_text())) == fails, script


MOVES = [
    "cd a",
    "cd b",
    "cd nope",
    "cd ..",
    "cd -",
    "pushd a",
    "popd",
    "mkdir c",
    "cd c",
    "rmdir c",
]
MOVES += ["true", "false", "mkdir -p c/a", "! cd a"]
JOINS = ["X; Y", "X && Y", "X || Y", "X\nY", "(X); Y", "{ X; } && Y", "X | cat; Y", ": $(X ); Y"]
JOINS += ["if X; then Y; fi", "if X; then :; else Y; fi", "X || exit; Y", "eval 'cd a'; X; Y"]


def moving(rng, depth):
    if depth == 0:
        return rng.choice(MOVES)
    shape = rng.choice(JOINS).replace("(X", "( X")
    return shape.replace("X", moving(rng, depth - 1)).replace("Y", moving(rng, depth - 1))


def test_the_folder_that_bash_ends_in_is_among_those_foreseen(tmp_path):
    rng = random.Random(2)
    for case in range(CASES):
        start = tmp_path.resolve() / str(case) / "up" / "up" / "up" / "start"
        (start / "a" / "b").mkdir(parents=True)
        script = f"{{ {moving(rng, 2)}; }} >/dev/null; pwd"
        foreseen = calls_in(script, str(start))[-1].folders
        ended_in = bash(script, start)[1].decode().strip()
        assert not ended_in or ended_in in foreseen, script
