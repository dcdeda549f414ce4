"""Find the ways in which a contract could be met without the work being done."""

import re
import subprocess
from collections.abc import Iterator

from workbench.markdown import CODE_SPAN
from workbench.plan.commands import PLAIN_SUCCESS, check_in
from workbench.plan.expect import parse_expect
from workbench.plan.masks import always_succeeds, answers_only_in_words, find_masks
from workbench.plan.model import Criterion, Plan, Problem
from workbench.plan.read import LOOKED_FOR
from workbench.plan.shell import parse_shell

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
_ONLY_PRINTS = re.compile(
    r"(?:cat|ls|wc|head|git (?:status|diff|log|show))\b(?!.*--(?:quiet|exit))"
)
# Runs whose output and exit code cannot tell a pass from nothing, and what makes them able to.
_BLIND_SPOTS = [
    (r"\bgo test\b(?!.* -(?:v|json)\b)", "go prints ok when every test is skipped. Add -v."),
    (r"\bprove\b(?!.* -\w*v)", "prove prints ok when every test is skipped. Add -v."),
    (r"--if-present\b", "--if-present passes silently when the script is missing. Remove it."),
    (r"--passWithNoTests\b", "--passWithNoTests hides a missing test file. Remove it."),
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
    problems += _syntax_errors(readable)
    if not plan.criteria and not problems:
        problems.append(Problem(1, "no-criteria", no_criteria_message()))
    elif plan.criteria and all(criterion.kind == "guard" for criterion in plan.criteria):
        message = (
            "Every criterion is a guard, so doing nothing meets them. Add one that is red now."
        )
        problems.append(Problem(plan.criteria[0].line, "only-guards", message))
    return sorted(problems, key=lambda problem: problem.line)


def placeholder_check(plan: Plan) -> Criterion | None:
    """A criterion whose whole check is still the template's."""
    return next((c for c in plan.criteria if re.fullmatch(r"<[\w ]+>", c.command or "")), None)


def no_criteria_message() -> str:
    return f"No criteria found. Looked for {LOOKED_FOR}. `workbench draft` adds a table."


def _lint_wording(criterion: Criterion) -> Iterator[Problem]:
    prose = CODE_SPAN.sub("``", criterion.text)
    for text in (prose, _QUOTED.sub("''", criterion.command or "")):
        if found := _PLACEHOLDER.search(text):
            message = f"{found[0].strip()} is a placeholder. Write the real thing."
            yield Problem(criterion.line, "placeholder", message)
            return
    if not criterion.text:
        yield Problem(criterion.line, "unobservable", "The criterion is empty. Say what must hold.")
    elif (vague := _VAGUE.search(prose)) and not re.search(r"\d", prose):
        message = f"Nobody can observe '{vague[0]}'. Name an input and the result that it gives."
        yield Problem(criterion.line, "unobservable", message, "warning")


def _lint_check(criterion: Criterion, command: str) -> Iterator[Problem]:
    line, expect = criterion.line, parse_expect(criterion.expect)
    sequences = parse_shell(command)
    pipelines = sequences[-1].pipelines if sequences else []
    if pipelines and all(map(always_succeeds, pipelines)) and not re.search(r"\$|`", command):
        yield Problem(line, "cannot-fail", "This check cannot fail. Run something that can.")
    elif expect.pattern and expect.find_in("") is not None and expect.find_in("\1") is not None:
        yield Problem(line, "cannot-fail", "This Expect matches any output. Narrow it.")
    elif answers_only_in_words(command):
        if not expect.reads_output:
            message = "This check exits 0 either way. Put the good answer in Expect."
            yield Problem(line, "cannot-fail", message)
    elif masks := [mask for mask in find_masks(command) if not mask.excuses(1, expect)]:
        message = (
            f"`{masks[0].by}` hides the exit code from any other shell, and from CI. Remove it."
        )
        yield Problem(line, "masked-exit", message, "warning")
    elif not criterion.expect and pipelines:
        last = pipelines[-1]
        text = command[last.stages[-1].start : last.end]
        if _ONLY_PRINTS.match(text) and not last.negated:
            rule = "masked-exit" if len(last.stages) > 1 else "weak-check"
            message = f"`{text}` succeeds whatever it prints. Add an Expect."
            yield Problem(line, rule, message, "warning")
    sentence = check_in(criterion.text) if criterion.form == "foreign" else None
    note = criterion.note or (sentence.note if sentence else "")
    if not criterion.expect and not PLAIN_SUCCESS.match(note):
        message = "Only the exit code is checked; the prose is a note. Add an Expect."
        yield Problem(line, "prose-expect", message, "warning")
    for pattern, hint in _BLIND_SPOTS:
        if re.search(pattern, command):
            yield Problem(line, "blind-spot", hint, "warning")


def _syntax_errors(criteria: list[Criterion]) -> Iterator[Problem]:
    for criterion in criteria:
        # Plain words cannot be a syntax error, and asking bash costs a process.
        if not criterion.command or _PLAIN_WORDS.fullmatch(criterion.command):
            continue
        parsed = subprocess.run(
            ["bash", "-n"], input=criterion.command, capture_output=True, text=True
        )
        if parsed.returncode:
            cause = re.sub(r"^bash: line \d+: ", "", parsed.stderr.partition("\n")[0])
            yield Problem(criterion.line, "syntax", f"bash cannot read this check: {cause}.")
