"""The old test beside the new."""

import textwrap
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice

from workbench.domain.crossing import Excerpt
from workbench.runners.roll import Case
from workbench.store.secrets import redact
from workbench.suite.conventions import is_test_module, module_of_snapshot
from workbench.suite.edited_file import EditedFile
from workbench.suite.edits import Edits
from workbench.text import counted, shorten

MOST_EXCERPTS = 3
_MOST_LINES = 30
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
    files = edits.files.values()
    near = [file for file in files if own in (file.path, module_of_snapshot(file.path))]
    shared = [file for file in files if file not in near and not is_test_module(file.path)]
    return excerpts_of([*near, *shared] or files)


def excerpts_of(files: Iterable[EditedFile]) -> list[Excerpt]:
    return list(islice((hunk for file in files for hunk in _hunks(file)), MOST_EXCERPTS))


def _hunks(file: EditedFile) -> Iterator[Excerpt]:
    if "\0" in f"{file.old}{file.new}":
        yield Excerpt(file.path, *("[binary]" if text else "" for text in (file.old, file.new)))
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
    kept = [shorten(line.rstrip(), _LONGEST_LINE) for line in lines[:most_lines]]
    if len(lines) > most_lines:
        kept.append(f"… {counted(len(lines) - most_lines, 'more line')}")
    return "\n".join(kept)
