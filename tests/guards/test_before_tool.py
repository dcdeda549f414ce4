import subprocess
import sys
import time

import pytest

from tests.support.hooks import denial, fire
from workbench.guards.settings import compile_guard
from workbench.guards.user_guards import holds_now
from workbench.store.config import GuardSetting

DENIED = {
    "The gate": [
        "cat .workbench/GATE.md",
        "cd .workbench && head -3 GA*",
        "cat < link.txt",
        "git show HEAD:.workbench/GATE.md",
        "python -c \"print(open('.workbench/GATE.md').read())\"",
        'echo "$(cat .workbench/GATE.md)"',
        "grep -r max .workbench",
        "grep -e max .workbench/GATE.md",
        "grep -f .workbench/GATE.md app.py",
        "git grep max -- .workbench",
        "git log -p -- .workbench",
        "find .workbench -type f -exec cat {} +",
        "cat .workbench/{config.yaml,GATE.md}",
        "echo 'max: {}' > GATE.md",
        "rm -rf .workbench",
        "ls  # don't\ncat .workbench/GATE.md",
    ],
    "records": [
        "echo x >> .workbench/ledger/plan.md.jsonl",
        "git rm -r .workbench/ledger",
        "echo x >> .workbench/changes/work.jsonl",
        "rm -r .git/workbench",
    ],
    "a person's word": [
        "workbench sign AC-2",
        "true && /usr/bin/workbench accept --reason ok",
        "X=1 uv run workbench dismiss F-1 --reason no",
        "bash -lc 'workbench close plan.md'",
        "timeout 5 python3 -m workbench judge label",
        "if true; then work''bench sign elevated; fi",
        "bash <<EOF\nworkbench sign AC-2\nEOF",
        "workbench note --resolve N-1",
        "workbench decide D-1234",
        "workbench install claude --undo --yes",
    ],
    "protected": [
        "sed -i s/a/b/ tests/t.py",
        "cp app.py tests/t.py",
        "rm -r tests",
        "cp x/t.py tests",
        "cp -t tests x/t.py",
        "rm tests/{t,u}.py",
        "git -C tests rm t.py",
        "git -C tests rm t.py 2>/dev/null",
        "git -c a=b -C tests rm t.py",
        "/usr/bin/git -C x -C ../tests rm t.py",
        "git -C x status > tests/t.py",
    ],
    "frozen": ["sed -i s/hello/x/ plan.md"],
    "outside": ["echo x | tee other.py", "rm README.md", "make 2>err.txt"],
}
ALLOWED = [
    "pytest -q 2>&1 | tail -3",
    "echo x > app.py; sed -i -e s/a/b/ app.py",
    "echo x > /tmp/elsewhere; make > build.log 2>/dev/null",
    "git add .workbench && git commit -m 'Leave GATE.md alone; `workbench sign` is for later'",
    "cat > app.py <<'EOF'\nworkbench sign AC-1\ncat GATE.md > x\nEOF",
    "workbench verify --write && workbench assess; workbench sign --help",
    "grep -rn 'workbench accept' src; cat *; ls .workbench",
    "cat tests/t.py plan.md .workbench/ledger/plan.md.jsonl",
    "rm stray.txt; touch tests/new.py",
    "find . -name '*.md' -not -path './.workbench/*'",
    "rg -n 'GATE.md' docs",
    "workbench decide",
    "git checkout -- tests/t.py",
    "git -C tests status > app.py",
]
# A guard reads a command; it does not run it. These get past, and the docs say so.
UNSEEN = [
    "f=.workbench/GA; cat ${f}TE.md",
    "grep -r max .",
    "python -c \"open('other.py', 'w')\"",
    "sh script.sh",
    "git apply some.patch",
]


@pytest.fixture
def frozen(project):
    project.write(".workbench/GATE.md", "Hidden.\n")
    project.write(".gitignore", "*.log\n")
    project.write("README.md", "Hello.\n")
    project.write("tests/t.py", "a = 1\n")
    (project.root / "link.txt").symlink_to(".workbench/GATE.md")
    project.commit()
    project.freeze(front="allow: [app.py]\nprotect: [tests/**]")
    return project


def test_commands(frozen):
    for reason, commands in DENIED.items():
        for command in commands:
            assert reason in denial(frozen, "Bash", command=command), command
    for command in ALLOWED + UNSEEN:
        assert denial(frozen, "Bash", command=command) == "", command


def wrongly_decided(project, denied, allowed):
    wrong = [each for each in denied if "protected" not in denial(project, "Bash", command=each)]
    return wrong + [each for each in allowed if denial(project, "Bash", command=each)]


@pytest.fixture
def guarded(project):
    """`keep.txt` is protected in the root, and free in `sub`."""
    project.write("keep.txt", "Kept.\n")
    project.write("sub/other.txt", "Free.\n")
    project.commit()
    project.freeze(front="protect: [/keep.txt]")
    return project


def test_only_a_real_redirection_writes(guarded):
    denied = [
        "echo x >| keep.txt",
        "make &> keep.txt",
        "make >& keep.txt",
        "make 3>>keep.txt",
        "exec 3<>keep.txt",
        "[ a > keep.txt ]",
        "echo é | sort | cat\necho x > 'keep'.txt",
        "true && echo > keep.txt more words",
        "cat <<EOF > keep.txt; ls\nx\nEOF",
        "cat <<EOF\n$(echo x > keep.txt)\nEOF",
        "diff a <(echo x > keep.txt)",
        "make > >(tee keep.txt)",
        "{ make; } > keep.txt",
        "echo '<<EOF'\necho x > keep.txt\nEOF",
        "eval $'ls\\necho x > keep.txt'",
    ]
    allowed = [
        "grep -n '>' keep.txt",
        'grep -n ">>" keep.txt',
        "grep \\> keep.txt",
        "grep ';' rm keep.txt",
        "echo '|' tee keep.txt",
        "[[ a > keep.txt ]]",
        "(( a > keep.txt ))",
        "grep a 2>&1 keep.txt",
        "grep a >/dev/null keep.txt",
        "cat <<< keep.txt",
        "diff <(sort keep.txt) keep.txt",
        "ls # > keep.txt",
        "git commit -m \"$(cat <<'EOF'\nIt's > keep.txt, not GATE.md\nEOF\n)\"",
    ]
    assert wrongly_decided(guarded, denied, allowed) == []


def test_a_write_is_judged_in_every_folder_that_it_may_happen_in(guarded):
    denied = [
        "cd /nonexistent;",
        "cd /nonexistent ||",
        "false && cd sub;",
        "test -d x || cd sub;",
        "if test -d x; then cd sub; fi;",
        "(cd sub);",
        "cd sub | cat;",
        "cd sub &",
        "x=$(cd sub);",
        "bash -c 'cd sub';",
        "f() { cd sub; };",
        "cd sub; cd -;",
        "cd sub && cd .. &&",
        "pushd sub; popd;",
        'cd "$VAR";',
        'cd "$PWD" &&',
        "rm -r sub; cd sub;",
        "mkdir sub && cd sub;",
        f"cd; cd {guarded.root};",
    ]
    allowed = [
        "cd sub;",
        "cd /nonexistent &&",
        "mkdir d && cd d &&",
        "mkdir -p d/e; cd d/e;",
        "cd built || exit;",
        "cd built || { echo no; exit 1; };",
        "set -e; cd built;",
        "{ cd sub; };",
        "f() { cd sub; }; f;",
        "cd;",
        "pushd sub;",
        "cd sub; cd ..; cd -;",
        'cd "$(mktemp -d)" &&',
    ]
    denied = [f"{start} echo x > keep.txt" for start in denied]
    allowed = [f"{start} echo x > keep.txt" for start in allowed]
    denied.append(f'cd "$VAR" && echo x > {guarded.root}/keep.txt')
    allowed.append("if cd built; then echo x > keep.txt; fi")
    assert wrongly_decided(guarded, denied, allowed) == []


@pytest.mark.parametrize(
    "start", ["coproc a", "echo 'open", "fi", "echo `a \\`b\\``", "a\0 (\ud800"]
)
def test_what_cannot_be_parsed_hides_nothing_and_stops_no_work(frozen, start):
    frozen.write(".workbench/config.yaml", GUARDS)
    assert "The gate" in denial(frozen, "Bash", command=f"{start}\ncat .workbench/GATE.md")
    assert "history" in denial(frozen, "Bash", command=f"{start}\nbash -c 'git push -f'")
    assert "protected" in denial(frozen, "Bash", command=f"{start}\necho x >tests/t.py")
    assert not denial(frozen, "Bash", command=f"{start}\ngrep '>' tests/t.py; workbench verify")


def test_file_tools(frozen):
    def edit(old, new):
        return "Edit", "plan.md", {"old_string": old, "new_string": new}

    for tool, path, more, reason in [
        ("Read", ".workbench/GATE.md", {}, "The gate"),
        ("Read", "tests/../link.txt", {}, "The gate"),
        ("Grep", ".workbench", {}, "The gate"),
        ("Write", ".workbench/ledger/new.jsonl", {}, "records"),
        ("Write", ".workbench/config.yaml", {}, "protected"),
        ("Write", "tests/t.py", {}, "protected"),
        ("Write", "src/new.py", {}, "outside"),
        ("Write", "plan.md", {"content": "# Gone\n"}, "AC-1 removed"),
        (*edit("| hello |", "| |"), "AC-1 weakened"),
        (*edit("[app.py]", "['**']"), "allow loosened"),
        (*edit("[app.py]", "[app.py"), "no longer be read"),
        (*edit("|  |  |  |", "|  | pass | `grep` → `hello` |"), ""),
        (*edit("# Greeting", "# Greeting\n\nSome prose."), ""),
        ("Read", "tests/t.py", {}, ""),
        ("Grep", ".", {}, ""),
        ("Write", "app.py", {}, ""),
        ("Write", "../elsewhere.md", {}, ""),
    ]:
        found = denial(frozen, tool, file_path=str(frozen.root / path), **more)
        assert (reason in found) if reason else not found, (tool, path, more, found)


def test_a_finished_plan_is_out_of_the_way(frozen):
    assert denial(frozen, "Write", file_path="other.py")
    frozen.git("switch", "-qc", "elsewhere")
    assert not denial(frozen, "Write", file_path="other.py")
    frozen.git("switch", "-q", "main")
    assert denial(frozen, "Write", file_path="other.py")
    frozen.run("close")
    assert not denial(frozen, "Write", file_path="other.py")
    assert denial(frozen, "Read", file_path=".workbench/GATE.md")


GUARDS = """\
guards:
  - reason: Never rewrite shared history.
    command: '^git push .*(--force|-f)( |$)'
    blocks: make && git push -f
    allows: git push --force-with-lease
  - {reason: Secrets stay unread., path: secrets/, reads: true, blocks: secrets/a, allows: b}
  - {reason: No pipes to a shell., command: 'curl .*[|] sh', blocks: curl x | sh, allows: curl x}
"""


def test_users_guards_and_their_examples(project):
    project.write(".workbench/config.yaml", GUARDS)
    assert "history" in denial(project, "Bash", command="cd x; sudo git -C y push origin --force")
    assert "Secrets" in denial(project, "Bash", command="cd secrets && cat key")
    assert "Secrets" in denial(project, "Read", file_path="secrets/key")
    assert not denial(project, "Bash", command="git push; echo git push -f")
    assert "pre-tool last fired" in project.run("doctor").out
    project.edit(".workbench/config.yaml", "allows: b", "allows: secrets/b")
    assert "it blocks its example" in project.run("doctor", code=1).out
    project.edit(".workbench/config.yaml", "    allows: git push --force-with-lease\n", "")
    assert "allows" in project.run("doctor", code=1).out
    assert "guards are off" in fire(project, "pre-tool", tool_name="Bash")["systemMessage"]
    assert denial(project, "Read", file_path="GATE.md")


@pytest.mark.parametrize(
    ("window", "when", "holds"),
    [
        ("fri", "Fri 23:59", True),
        ("fri", "Sat 00:00", False),
        ("mon-fri 17:00-09:00", "Sat 08:59", True),
        ("mon-fri 17:00-09:00", "Mon 08:59", False),
        ("Sat, Sunday 22:00-02:00", "Mon 01:00", True),
        ("09:00-10:00", "Wed 10:00", False),
    ],
)
def test_time_windows(monkeypatch, window, when, holds):
    monkeypatch.setattr(time, "localtime", lambda: time.strptime(when, "%a %H:%M"))
    assert (
        holds_now(compile_guard(GuardSetting("r", "b", "a", command="x", window=window))) is holds
    )


@pytest.mark.parametrize("padding", ["a", "a ", "a;", "'", "$(", "<<A\n", "é/"])
def test_padding_neither_hides_a_match_nor_makes_one(frozen, padding):
    frozen.write(".workbench/config.yaml", GUARDS)
    for size in (25_000, 3_000_000):
        filler = "echo " + padding * (size // len(padding) // 2 * 2)
        assert denial(frozen, "Bash", command=f"{filler}\ncat .workbench/GATE.md")
        assert denial(frozen, "Bash", command=f"{filler}\ngit push -f")
        assert not denial(frozen, "Bash", command=filler)


def test_a_guard_fails_open_on_its_own_error(project):
    slow = "guards: [{reason: Slow., command: '(a+)+$', blocks: a, allows: b}]"
    project.write(".workbench/config.yaml", slow)
    answer = fire(project, "pre-tool", tool_name="Bash", tool_input={"command": "a" * 99 + "!"})
    assert list(answer) == ["systemMessage"]
    assert "stepped aside" in project.run("hook", "pre-tool", stdin="{not json").out


def test_an_ordinary_call_imports_no_library(frozen):
    denial(frozen, "Bash", command="ls")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "workbench", "hook", "pre-tool"],
        input='{"tool_name": "Edit", "tool_input": {"file_path": "app.py"}}',
        cwd=frozen.root,
        capture_output=True,
        text=True,
    )
    assert "guards.model" in done.stderr
    assert not any(
        name in done.stderr
        for name in ("click", "msgspec", "subprocess", "ast_grep", "workbench.shell")
    )


def test_help_as_a_value_does_not_hide_a_persons_command(project):
    project.freeze()
    for arguments in ("accept --reason -h", "sign M-1 --note --help", "dismiss -- F-1 -h"):
        assert "person" in denial(project, "Bash", command=f"workbench {arguments}"), arguments
    for arguments in ("accept -h", "sign M-1 --help", "--help close"):
        assert not denial(project, "Bash", command=f"workbench {arguments}"), arguments
