"""Turn a confirmed finding into a lesson."""

import datetime
import re

from msgspec import Struct

from workbench.authoring.scaffold import slug
from workbench.errors import BadInput, Refused
from workbench.files import write_atomically
from workbench.git.diff_base import target_refs
from workbench.git.scratch_index import ScratchIndex
from workbench.git.trees import Disk
from workbench.review.triage import find_finding
from workbench.rules.languages import language_of
from workbench.rules.lessons import FOLDERS, parse_lesson
from workbench.rules.scan import Scanner, disproof, lines_matching
from workbench.rules.sources import is_scanned
from workbench.store.secrets import redact
from workbench.text import counted, shorten, squeeze
from workbench.work.model import Work

_SEVERITIES = {"critical": "blocker", "major": "should-fix", "minor": "nice-to-have"}
_TOKEN = re.compile(r"""("[^"]*"|'[^']*')|(\d[\d.]*\b)|\w+|\S""")
_LONGEST_PATTERN_LINES = 3
_MOST_FILES_TRIED = 2000


class Draft(Struct):
    path: str
    text: str
    trial: str
    """What testing it showed."""


def draft_lesson(work: Work, name: str) -> Draft:
    import yaml

    tracked, disk = find_finding(work.ledger, name), Disk(work.repo)
    finding = tracked.finding
    if not (tracked.triage and tracked.triage.status == "confirmed"):
        raise Refused(f"Only a confirmed finding becomes a lesson. Confirm {finding.id} first.")
    source = disk.text(finding.path) or ""
    title = shorten(re.split(r"(?<=\w\w)\.(?:\s|$)", squeeze(finding.claim))[0], 90)
    quote = finding.quote.strip("\n")
    in_code = finding.path not in work.ledger.plan_paths and not finding.cites_removed_lines
    regex = _pattern_for(quote) if in_code and quote.count("\n") < _LONGEST_PATTERN_LINES else ""
    mended = regex and finding.line and not any(lines_matching(regex, source))
    now = source.split("\n")[max(finding.line - 2, 0) : finding.line + 1] if mended else []
    subject = work.plan.path if work.plan else work.repo.branch
    header = {
        "id": (key := slug(title)[:48].rstrip("-")),
        "title": title,
        "date": datetime.date.today(),
        "origin": f"{finding.id} at {finding.place}, in the review of {subject}",
        "severity": _SEVERITIES[finding.severity],
        "languages": [(in_code and language_of(finding.path, source)) or "all"],
        "pattern": {"type": "syntactic", "regex": regex} if regex else {"type": "semantic"},
        "fix": squeeze(finding.fix),
        "example": {"bad": quote, "good": "\n".join(now)},
    }
    why = " ".join(filter(None, [squeeze(finding.claim), squeeze(tracked.triage.reason)]))
    front = yaml.safe_dump(header, sort_keys=False, allow_unicode=True, width=10_000)
    text = redact(f"---\n{front}---\nWhy this exists: {why}\n")
    path = f"{FOLDERS[0]}/{key}.md"
    return Draft(path, text, _trial(disk, path, text))


def _pattern_for(quote: str) -> str:
    """The quote's longest line, with any string, number or spacing in place of its own."""
    tokens = list(_TOKEN.finditer(max(quote.split("\n"), key=lambda line: len(line.strip()))))
    if sum(token[0].isidentifier() for token in tokens) < 2:
        return ""
    parts = (
        r"""["'].*["']""" if token[1] else r"[\d.]+" if token[2] else re.escape(token[0])
        for token in tokens
    )
    start, end = (r"\b" * tokens[at][0].isidentifier() for at in (0, -1))
    return start + r"\s*".join(parts) + end


def _trial(disk: Disk, path: str, text: str) -> str:
    lesson = parse_lesson(text, path)
    assert lesson
    if lesson.pattern.type == "semantic":
        return "No single line shows it, so reviewers of matching files will be asked about it."
    if problem := disproof(lesson):
        return f"Mend it before you rely on it: {problem}."
    scanner = Scanner([lesson])
    paths = [p for p in disk.paths if is_scanned(p) and lesson.applies_to(language_of(p))]
    tried = paths[:_MOST_FILES_TRIED]
    hits = sum(len(scanner.scan(each, disk.text(each) or "")) for each in tried)
    good = "spares the mended code" if lesson.example.good else "has no good example yet"
    spread = f"{counted(hits, 'line')} in {counted(len(tried), 'file')}"
    return f"It fires on the finding, {good}, and matches {spread} here."


def save_lesson(work: Work, draft: Draft) -> str:
    if (path := work.repo.own_path(*draft.path.split("/")[1:])).exists():
        raise BadInput(f"{draft.path} exists. Edit it, or rename it and draft again.")
    write_atomically(path, draft.text.encode())
    return draft.path


def propose_lesson(work: Work, draft: Draft) -> str:
    """Commit it alone on a new branch from the target, and leave the checkout as it is."""
    repo, branch = work.repo, f"lesson/{draft.path.rpartition('/')[2].removesuffix('.md')}"
    if repo.commit_of(f"refs/heads/{branch}"):
        raise BadInput(f"The branch {branch} exists. Use it, or delete it and draft again.")
    parent = repo.require_commit([*target_refs(repo, work.config.target), "HEAD"][0])
    with ScratchIndex(repo) as index:
        index.git("read-tree", parent)
        blob = repo.git("hash-object", "-w", "--stdin", stdin=draft.text.encode())
        tree = index.write_with({draft.path: ("100644", blob)})
    repo.git(
        "branch", branch, repo.git("commit-tree", "-p", parent, "-m", f"Add {draft.path}", tree)
    )
    return branch
