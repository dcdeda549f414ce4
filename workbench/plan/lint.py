"""Find the ways in which a contract could be met without the work being done."""

import re
import subprocess
from collections.abc import Iterator

from workbench.markdown import CODE_SPAN
from workbench.plan.commands import PLAIN_SUCCESS, check_in
from workbench.plan.exit_statuses import always_succeeds, answers_only_in_words, outermost_pipelines
from workbench.plan.expect import Expect, parse_expect
from workbench.plan.hidden_failures import Unwatchable, find_masks
from workbench.plan.model import Criterion, Plan, Problem
from workbench.plan.read import LOOKED_FOR
from workbench.shell.parse import parse
from workbench.shell.syntax import Script

_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_PLACEHOLDER = re.compile(
    r"<[a-zA-Z][\w -]*\w>|^\s*(?:TODO|TBD|FIXME)\b|\bTBD\b|\?\?\?|(?<!\S)(?:\.\.\.|…)$"
    r"|\bpath/to/|\[NEEDS CLARIFICATION"
)
_VAGUE = re.compile(
    r"\b(?:works? (?:well|correctly|properly|as expected|fine)|(?:it|everything) works|properly"
    r"|appropriately|user[- ]friendly|intuitive|robust|seamless(?:ly)?|high[- ]quality|gracefully"
    r"|(?:is|be|are|feels?|looks?) "
    r"(?:fast|clean|good|nice|better|efficient|maintainable|scalable))\b",
    re.I,
)
_PLAIN_WORDS = re.compile(r"(?!(?:if|for|while|until|case|do|then|fi|done)\b)[\w ./:=,@+-]+")
_MAY_ONLY_SUCCEED = re.compile(r"true|:|echo|printf|exit|[({]")
_ONLY_PRINTS = re.compile(
    r"(?:cat|ls|wc|head|git (?:status|diff|log|show))\b(?!.*--(?:quiet|exit))"
)
# Runs whose output and exit code cannot tell a pass from nothing, and what makes them able to.
_BLIND_SPOTS = [
    (r"\bprove\b(?!.* -\w*v)", "prove prints ok when every test is skipped. Add -v."),
    (r"--if-present\b", "--if-present passes silently when the script is missing. Remove it."),
    (r"--pass-?[Ww]ith-?[Nn]o-?[Tt]ests\b", "That flag hides a missing test file. Remove it."),
    (r"\bcargo test\b.*\|\s*tail", "tail keeps only the doc-tests' summary. Remove it."),
    (r"\bpython3? \S*test\w*\.py$", "A test file that calls no runner passes. Use -m unittest."),
    (
        r"\b(?:jest|vitest)\b.*\.(?:test|spec)\.\w+ .*\.(?:test|spec)\.",
        "The runner ignores one missing file among several. Give each file its own check.",
    ),
]


def lint(plan: Plan) -> list[Problem]:
    problems = list(plan.problems)
    unreadable = {problem.line for problem in problems}
    readable = [criterion for criterion in plan.criteria if criterion.line not in unreadable]
    for criterion in readable:
        problems += _lint_wording(criterion)
        if criterion.command:
            problems += _lint_check(criterion, criterion.command)
    if not plan.criteria and not problems:
        problems.append(Problem(1, "no-criteria", no_criteria_message()))
    elif plan.criteria and all(criterion.kind == "guard" for criterion in plan.criteria):
        message = (
            "Every criterion is a guard, so doing nothing meets them. Add one that is red now."
        )
        problems.append(Problem(plan.criteria[0].line, "only-guards", message))
    return sorted(problems, key=lambda problem: problem.line)


def no_criteria_message() -> str:
    return f"No criteria found. Looked for {LOOKED_FOR}. `workbench draft` adds a table."


def _lint_wording(criterion: Criterion) -> Iterator[Problem]:
    prose = CODE_SPAN.sub("``", criterion.text)
    for text in (prose, _QUOTED.sub("''", criterion.command or "")):
        found = _PLACEHOLDER.search(text)
        if found:
            message = f"{found[0].strip()} is a placeholder. Write the real thing."
            yield Problem(criterion.line, "placeholder", message)
            return
    if not criterion.text:
        yield Problem(criterion.line, "unobservable", "The criterion is empty. Say what must hold.")
    vague = _VAGUE.search(prose)
    if vague and not re.search(r"\d", prose):
        message = f"Nobody can observe '{vague[0]}'. Name an input and the result that it gives."
        yield Problem(criterion.line, "unobservable", message, "warning")


def _lint_check(criterion: Criterion, command: str) -> Iterator[Problem]:
    line = criterion.line
    syntax_error = _syntax_error(command)
    # What bash itself refuses is reported once, as a syntax error.
    weakness = None if syntax_error else _weakness(criterion, command)
    if weakness:
        yield weakness
    if not criterion.expect and not PLAIN_SUCCESS.match(_note(criterion)):
        message = "Only the exit code is checked; the prose is a note. Add an Expect."
        yield Problem(line, "prose-expect", message, "warning")
    for pattern, hint in _BLIND_SPOTS:
        if re.search(pattern, command):
            yield Problem(line, "blind-spot", hint, "warning")
    if syntax_error:
        yield Problem(line, "syntax", f"bash cannot read this check: {syntax_error}.")


def _note(criterion: Criterion) -> str:
    if criterion.note or criterion.form != "foreign":
        return criterion.note
    sentence = check_in(criterion.text)
    return sentence.note if sentence else ""


def _weakness(criterion: Criterion, command: str) -> Problem | None:
    """The gravest way in which the check could succeed without the work."""
    line = criterion.line
    expect = parse_expect(criterion.expect)
    masks = find_masks(command)
    if isinstance(masks, Unwatchable):
        message = f"This check could hide a failure, so it never passes: {masks.reason}."
        return Problem(line, "unwatchable", f"{message} {masks.remedy}.")
    if _only_succeeds(command):
        return Problem(line, "cannot-fail", "This check cannot fail. Run something that can.")
    if _matches_anything(expect):
        return Problem(line, "cannot-fail", "This Expect matches any output. Narrow it.")
    if answers_only_in_words(command):
        message = "This check exits 0 either way. Put the good answer in Expect."
        return None if expect.reads_output else Problem(line, "cannot-fail", message)
    hiding = [mask for mask in masks if not mask.excuses(1, expect)]
    if hiding:
        first = min(hiding, key=lambda mask: mask.spans[-1].end)
        message = f"`{first.by}` hides the exit code from any other shell, and from CI. Remove it."
        return Problem(line, "masked-exit", message, "warning")
    return None if criterion.expect else _ends_in_printing(line, command)


def _only_succeeds(command: str) -> bool:
    if "$" in command or "`" in command or not _MAY_ONLY_SUCCEED.search(command):
        return False
    pipelines = outermost_pipelines(command)
    return bool(pipelines and all(map(always_succeeds, pipelines)))


def _matches_anything(expect: Expect) -> bool:
    if not expect.pattern:
        return False
    return expect.find_in("") is not None and expect.find_in("\1") is not None


def _ends_in_printing(line: int, command: str) -> Problem | None:
    script = parse(command) if _ONLY_PRINTS.search(command) else None
    if not isinstance(script, Script) or not script.pipelines:
        return None
    last = script.pipelines[-1]
    text = command[last.stages[-1].start : last.end]
    if last.negated or not _ONLY_PRINTS.match(text):
        return None
    rule = "masked-exit" if len(last.stages) > 1 else "weak-check"
    return Problem(line, rule, f"`{text}` succeeds whatever it prints. Add an Expect.", "warning")


def _syntax_error(command: str) -> str | None:
    # Plain words cannot be a syntax error, and asking bash costs a process.
    if _PLAIN_WORDS.fullmatch(command):
        return None
    parsed = subprocess.run(["bash", "-n"], input=command, capture_output=True, text=True)
    if parsed.returncode == 0:
        return None
    return re.sub(r"^bash: line \d+: ", "", parsed.stderr.partition("\n")[0]) or "it is malformed"
