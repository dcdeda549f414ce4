"""Turn a confirmed finding into a lesson."""

import datetime
import posixpath
import re

from msgspec import Struct

from workbench.authoring.scaffold import slug
from workbench.domain.findings import Finding
from workbench.errors import BadInput, Refused
from workbench.files import write_atomically
from workbench.git.diff_base import target_refs
from workbench.git.scratch_index import ScratchIndex
from workbench.git.trees import REGULAR_FILE, Disk
from workbench.review.triage import find_finding
from workbench.rules.languages import language_of
from workbench.rules.lessons import FOLDERS, parse_lesson
from workbench.rules.scan import Scanner, disproof, lines_matching
from workbench.rules.sources import is_scanned
from workbench.store.secrets import redact
from workbench.text import counted, shorten, squeeze
from workbench.work.model import Work

_SEVERITIES = {"critical": "blocker", "major": "should-fix", "minor": "nice-to-have"}
_TOKEN = re.compile(r"""(?P<string>"[^"]*"|'[^']*')|(?P<number>\d[\d.]*\b)|\w+|\S""")
_END_OF_SENTENCE = re.compile(r"(?<=\w\w)\.(?:\s|$)")
_LONGEST_TITLE = 90
_LONGEST_ID = 48
_LONGEST_PATTERN_LINES = 3
_MOST_FILES_TRIED = 2000


class Draft(Struct):
    path: str
    text: str
    trial: str
    """What testing it showed."""


def draft_lesson(work: Work, name: str) -> Draft:
    import yaml

    tracked = find_finding(work.ledger, name)
    finding = tracked.finding
    if not (tracked.triage and tracked.triage.status == "confirmed"):
        raise Refused(f"Only a confirmed finding becomes a lesson. Confirm {finding.id} first.")
    disk = Disk(work.repo)
    header = _header(work, finding, disk.text(finding.path) or "")
    front = yaml.safe_dump(header, sort_keys=False, allow_unicode=True, width=10_000)
    why = squeeze(f"{finding.claim} {tracked.triage.reason}")
    text = redact(f"---\n{front}---\nWhy this exists: {why}\n")
    path = f"{FOLDERS[0]}/{header['id']}.md"
    return Draft(path, text, _trial(disk, path, text))


def _header(work: Work, finding: Finding, source: str) -> dict[str, object]:
    """`source` is the cited file as it is now."""
    first_sentence = _END_OF_SENTENCE.split(squeeze(finding.claim))[0]
    title = shorten(first_sentence, _LONGEST_TITLE)
    quote = finding.quote.strip("\n")
    language = ""
    regex = None
    if finding.path not in work.ledger.plan_paths and not finding.cites_removed_lines:
        language = language_of(finding.path, source)
        regex = _pattern_for(quote)
    pattern = {"type": "semantic"}
    good = ""
    if regex:
        pattern = {"type": "syntactic", "regex": regex}
        good = _mended_lines(source, finding.line, regex)
    subject = work.plan.path if work.plan else work.repo.branch
    return {
        "id": slug(title)[:_LONGEST_ID].rstrip("-"),
        "title": title,
        "date": datetime.date.today(),
        "origin": f"{finding.id} at {finding.place}, in the review of {subject}",
        "severity": _SEVERITIES[finding.severity],
        "languages": [language or "all"],
        "pattern": pattern,
        "fix": squeeze(finding.fix),
        "example": {"bad": quote, "good": good},
    }


def _pattern_for(quote: str) -> str | None:
    """The quote's longest line, with any string, number or spacing in place of its own.

    None if the quote is too long, or has too few names, for one line to show the defect.
    """
    lines = quote.split("\n")
    if len(lines) > _LONGEST_PATTERN_LINES:
        return None
    longest = max(lines, key=lambda line: len(line.strip()))
    tokens = list(_TOKEN.finditer(longest))
    is_name = [token[0].isidentifier() for token in tokens]
    if sum(is_name) < 2:
        return None
    pattern = r"\s*".join(_token_pattern(token) for token in tokens)
    if is_name[0]:
        pattern = r"\b" + pattern
    if is_name[-1]:
        pattern += r"\b"
    return pattern


def _token_pattern(token: re.Match[str]) -> str:
    if token["string"]:
        return r"""["'].*["']"""
    if token["number"]:
        return r"[\d.]+"
    return re.escape(token[0])


def _mended_lines(source: str, line: int, regex: str) -> str:
    """The cited line and its two neighbours, once the defect is gone from the file."""
    if not line or any(lines_matching(regex, source)):
        return ""
    return "\n".join(source.split("\n")[max(line - 2, 0) : line + 1])


def _trial(disk: Disk, path: str, text: str) -> str:
    lesson = parse_lesson(text, path)
    assert lesson
    if lesson.pattern.type == "semantic":
        return "No single line shows it, so reviewers of matching files will be asked about it."
    problem = disproof(lesson)
    if problem:
        return f"Mend it before you rely on it: {problem}."
    scanner = Scanner([lesson])
    scanned = [name for name in disk.paths if is_scanned(name)]
    tried = [name for name in scanned if lesson.applies_to(language_of(name))][:_MOST_FILES_TRIED]
    hits = sum(len(scanner.scan(name, disk.text(name) or "")) for name in tried)
    good = "spares the mended code" if lesson.example.good else "has no good example yet"
    spread = f"{counted(hits, 'line')} in {counted(len(tried), 'file')}"
    return f"It fires on the finding, {good}, and matches {spread} here."


def save_lesson(work: Work, draft: Draft) -> str:
    _home, *inside_home = draft.path.split("/")
    file = work.repo.own_path(*inside_home)
    if file.exists():
        raise BadInput(f"{draft.path} exists. Edit it, or rename it and draft again.")
    write_atomically(file, draft.text.encode())
    return draft.path


def propose_lesson(work: Work, draft: Draft) -> str:
    """Commit it alone on a new branch from the target, and leave the checkout as it is."""
    repo = work.repo
    branch = "lesson/" + posixpath.basename(draft.path).removesuffix(".md")
    if repo.commit_of(f"refs/heads/{branch}"):
        raise BadInput(f"The branch {branch} exists. Use it, or delete it and draft again.")
    targets = target_refs(repo, work.config.target)
    parent = repo.require_commit(targets[0] if targets else "HEAD")
    with ScratchIndex(repo) as index:
        index.git("read-tree", parent)
        blob = repo.write_blob(draft.text.encode())
        tree = index.write_with({draft.path: (REGULAR_FILE, blob)})
    commit = repo.git("commit-tree", "-p", parent, "-m", f"Add {draft.path}", tree)
    repo.git("branch", branch, commit)
    return branch
