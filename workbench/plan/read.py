"""From a plan's text to a Plan."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeGuard

from msgspec import Struct

from workbench.errors import BadInput
from workbench.files import parse_yaml, read_text, split_front_matter
from workbench.markdown import Document, scan
from workbench.patterns import compile_pattern
from workbench.plan import dialects
from workbench.plan.dialects import one_line, table
from workbench.plan.expect import parse_expect
from workbench.plan.model import Criterion, Plan, Problem, Reading
from workbench.text import canonical, digest, squeeze

MAX_CRITERIA = 5_000
LOOKED_FOR = (
    "a table with a check or command column, `· check:` lines, CHECK/EXPECT gates, "
    "Run/Expected pairs, <verify> tags, scenarios, numbered EARS items, "
    "a list under an acceptance heading, and boxes"
)
_OUR_KEYS = re.compile(r"^\W?(?:(?:drafter|allow|protect)\w*|tests)\W?\s*:", re.M | re.I)
_NEAR_MISS = re.compile(
    r"^(?!allow:|protect:|tests:)(?i:((?:allow|protect)(?:s|ed)?|tests(?=: *\[)))\s*:", re.M
)
_LATE_FRONT_MATTER = re.compile(r"^---[ \t]*\n((?:(?:\w+:|[ \t]|- ).*\n)+)---[ \t]*$", re.M)
_GLOB_KEYS = re.compile(r"^(?:(?i:allow|protect)|tests):", re.M)
_CONFLICT = re.compile(r"^<{7} ", re.M)


class FrontMatter(Struct):
    drafter: str = ""
    allow: list[str] | str = []
    protect: list[str] | str = []
    tests: Any = None
    """Other tools use this key too, for a count or a table."""


def load_plan(root: Path, path: str) -> Plan:
    return parse_plan(read_text(root / path, path), path)


def parse_plan(source: str, path: str) -> Plan:
    document = scan(canonical(source))
    front = _front_matter(document.text, path)
    dialect, reading = _read_criteria(document, path)
    if len(reading.criteria) > MAX_CRITERIA:
        raise BadInput(f"{path}: more than {MAX_CRITERIA:,} criteria. Split the plan.")
    _squeeze_text(reading.criteria)
    _name_unnamed(reading.criteria)
    problems = [
        *reading.problems,
        *_merge_conflict(document),
        *_late_front_matter(document),
        *_criterion_problems(reading.criteria),
    ]
    return Plan(
        path=path,
        source=source,
        document=document,
        title=document.title or Path(path).stem,
        dialect=dialect,
        criteria=reading.criteria,
        problems=problems,
        drafter=front.drafter,
        allow=_globs(front.allow),
        protect=_globs(front.protect),
        tests=_globs(front.tests) if _is_globs(front.tests) else [],
    )


def _front_matter(text: str, path: str) -> FrontMatter:
    yaml, _ = split_front_matter(text)
    # Other tools keep their own keys here, not always as valid YAML.
    if yaml is None or not _OUR_KEYS.search(yaml):
        return FrontMatter()
    miss = _NEAR_MISS.search(yaml)
    if miss:
        line = yaml.count("\n", 0, miss.start()) + 1
        raise BadInput(f"{path}:{line}: unknown key {miss[1]}. Write allow, protect or tests.")
    return parse_yaml(yaml, FrontMatter, path)


def _is_globs(value: object) -> TypeGuard[list[str] | str]:
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, str)


def _globs(written: list[str] | str) -> list[str]:
    globs = written.split(",") if isinstance(written, str) else written
    return [glob.strip().removeprefix("./") for glob in globs if glob.strip()]


def _read_criteria(document: Document, path: str) -> tuple[str, Reading]:
    if path.endswith(".json"):
        return "prd-json", dialects.reader("prd_json")(document)
    tables = table.read(document)
    lines = one_line.read(document)
    if lines.criteria or any(criterion.form == "table" for criterion in tables.criteria):
        criteria = sorted(tables.criteria + lines.criteria, key=lambda criterion: criterion.line)
        return "native", Reading(criteria, tables.problems + lines.problems)
    for name in dialects.BY_PRECEDENCE:
        reading = tables if name == "table" else dialects.reader(name)(document)
        if reading.criteria:
            return name.replace("_", "-"), reading
    return "none", Reading()


def _squeeze_text(criteria: list[Criterion]) -> None:
    for criterion in criteria:
        criterion.text = squeeze(criterion.text)
        criterion.note = squeeze(criterion.note)


def _name_unnamed(criteria: list[Criterion]) -> None:
    """Name them after what they say, so that adding one renames no other."""
    uses: Counter[str] = Counter()
    for criterion in criteria:
        if criterion.id:
            continue
        name = "C-" + digest(f"{criterion.term.text}\0{criterion.check_hash}")[:6]
        uses[name] += 1
        criterion.id = name if uses[name] == 1 else f"{name}.{uses[name]}"


def _merge_conflict(document: Document) -> Iterator[Problem]:
    conflict = _CONFLICT.search(document.text)
    if not conflict or "\n>>>>>>> " not in document.text:
        return
    line = document.text.count("\n", 0, conflict.start()) + 1
    if not _is_fenced(document, line):
        yield Problem(line, "merge-conflict", "A merge conflict is unresolved. Resolve it.")


def _late_front_matter(document: Document) -> Iterator[Problem]:
    _, body = split_front_matter(document.text)
    for block in _LATE_FRONT_MATTER.finditer(document.text, body):
        line = document.text.count("\n", 0, block.start()) + 1
        if _GLOB_KEYS.search(block[1]) and not _is_fenced(document, line):
            message = "Front matter is read only at the very top of the file. Move it there."
            yield Problem(line, "front-matter", message)


def _is_fenced(document: Document, line: int) -> bool:
    fences = [block for block in document.blocks if block.kind == "fence"]
    return any(fence.line < line < fence.end for fence in fences)


def _criterion_problems(criteria: list[Criterion]) -> Iterator[Problem]:
    first_by_id: dict[str, Criterion] = {}
    for criterion in criteria:
        first = first_by_id.setdefault(criterion.id.casefold(), criterion)
        if first is not criterion:
            message = f"{criterion.id} is already used on line {first.line}. Rename one."
            yield Problem(criterion.line, "duplicate-id", message)
        if criterion.command and "\0" in criterion.command:
            yield Problem(criterion.line, "syntax", "The check holds a NUL byte. Remove it.")
        pattern = parse_expect(criterion.expect).pattern
        if pattern:
            try:
                compile_pattern(pattern)
            except BadInput as error:
                yield Problem(criterion.line, "regex", f"{error}. Mend the Expect.")
