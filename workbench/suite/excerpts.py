"""The old test beside the new."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from posixpath import basename

from workbench.domain.crossing import Excerpt
from workbench.git.entries import entries_at, read_entries
from workbench.runners.roll import Case
from workbench.store.secrets import is_credential_file, redact
from workbench.suite.conventions import is_snapshot, is_test_module, module_of_snapshot
from workbench.suite.edited_file import EditedFile
from workbench.suite.edits import Edits
from workbench.text import counted, shorten

MOST_EXCERPTS = 3
_MOST_LINES = 30
_LINES_FROM_THE_END = 4
_LONGEST_LINE = 200
_LONGEST_COMPARED = 3000


def excerpts_for(case: Case, edits: Edits) -> list[Excerpt]:
    """The test itself if it was edited; or else what changed around it, the nearest first."""
    old, new = edits.old_source(case), edits.new_source(case)
    if old and old.test.title in old.file.edited_tests:
        file = old.file
        before = old.test.lines_in(file.old or "")
        after = new.test.lines_in(new.file.new or "") if new else ""
        if max(before.count("\n"), after.count("\n")) >= _MOST_LINES and after:
            return excerpts_of([EditedFile(file.path, before, after)])
        return [_excerpt(file.path, before.splitlines(), after.splitlines())]
    own = old.file.path if old else case.place
    near = [
        file for file in edits.files.values() if own in (file.path, module_of_snapshot(file.path))
    ]
    return excerpts_of(near + _used_by(own, edits) or edits.files.values())


def _used_by(path: str, edits: Edits) -> list[EditedFile]:
    """What a test file may rest on: those that it names; or else settings and the like."""
    others = [file for file in edits.files.values() if file.path != path]
    repo = edits.halves.repo
    text = b"".join(read_entries(repo, entries_at(repo, edits.old, [path]).values()).values())
    words = set(re.findall(r"[\w-]+", text.decode(errors="replace")))
    named = [file for file in others if basename(file.path).partition(".")[0] in words]
    shared = [
        file for file in others if not is_test_module(file.path) and not is_snapshot(file.path)
    ]
    return [file for file in named if not is_test_module(file.path)] or shared


def excerpts_of(files: Iterable[EditedFile]) -> list[Excerpt]:
    return list(islice((hunk for file in files for hunk in _hunks(file)), MOST_EXCERPTS))


def _hunks(file: EditedFile) -> Iterator[Excerpt]:
    if is_credential_file(file.path) or "\0" in f"{file.old}{file.new}":
        yield Excerpt(file.path, *("[not shown]" if text else "" for text in (file.old, file.new)))
        return
    old, new = (file.old or "").splitlines(), (file.new or "").splitlines()
    # Comparing takes time in the square of the length, so start near the first difference.
    same = next(
        (n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None
    )
    start = max((min(len(old), len(new)) if same is None else same) - 2, 0)
    old, new = old[start : start + _LONGEST_COMPARED], new[start : start + _LONGEST_COMPARED]
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(2):
        first, last = group[0], group[-1]
        yield _excerpt(file.path, old[first[1] : last[2]], new[first[3] : last[4]])


def _excerpt(path: str, old: list[str], new: list[str]) -> Excerpt:
    return Excerpt(path, clipped("\n".join(old)), clipped("\n".join(new)))


def clipped(text: str, most_lines: int = _MOST_LINES) -> str:
    """Fit for the ledger: short, and without secrets."""
    lines = textwrap.dedent(redact(text)).strip("\n").splitlines()
    if len(lines) > most_lines:
        # A traceback ends with its cause.
        start, end = most_lines - _LINES_FROM_THE_END, -_LINES_FROM_THE_END
        lines[start:end] = [f"… {counted(len(lines) - most_lines, 'more line')}"]
    return "\n".join(shorten(line.rstrip(), _LONGEST_LINE) for line in lines)
