"""What a reviewer must never see, and the one filter that takes it out."""

import contextlib
import posixpath
import re
from collections.abc import Callable
from functools import cached_property

from workbench.errors import BadInput
from workbench.exports import is_export
from workbench.files import parse_yaml
from workbench.git.repository import HOME, Repository
from workbench.git.trees import Disk, Files
from workbench.plan.blanking import blank_claims, may_hold_claims
from workbench.store.config import CONFIG, RepositoryConfig
from workbench.store.gate_file import GATE_NAME, USUAL_PLACES
from workbench.store.secrets import is_credential_file, redact
from workbench.text import canonical, digest, squeeze
from workbench.work.model import Work

_PRIVATE_KEY = re.compile(r"(?<=PRIVATE KEY-----)(?!['\"])[A-Za-z0-9+/=\s\\:,-]{40,}?(?=-----END)")
_SHAPED_LIKE_A_GATE = re.compile(
    r"\s*---\s*\n(?:(?!---).*\n){0,30}?(?:model_reviewers:|max:[\s{]*(?:critical|major|minor))"
)
_LEDGER_LINE = re.compile(r'\{"hash":"[0-9a-f]{64}","v":')
_SHORTEST_TELLING_LINE = 12
"""A shorter line of the gate, or of a claim, could stand in any file by chance."""
_HEAD_CHARACTERS = 2000
_LONGEST_GATE = 200_000


class Blindfold:
    def __init__(self, work: Work, versions: list[Files]) -> None:
        """`versions` are the other trees in which the gate may stand, as it once was."""
        sources = [Disk(work.repo), *versions]
        self._repo = work.repo
        self._sources = sources
        self._state = work.state
        self._plans = work.ledger.plan_paths
        self._gate_paths = _gate_paths(sources)
        self._gate_name = _pattern_for_names(self._gate_paths)
        self._gate_lines: set[str] = set()
        for text in _gate_texts(work.repo, sources, self._gate_paths):
            self._gate_lines.update(_worded_lines(text))
        self._telling_gate_lines = [line for line in self._gate_lines if _is_telling(line)]
        evidence = [criterion.claim.evidence for criterion in work.criteria if criterion.claim]
        self._evidence = [text for text in evidence if _is_telling(text)]

    def hides_path(self, path: str) -> bool:
        parts = path.split("/")
        return (
            (HOME in parts and path not in self._plans)
            or ".git" in parts
            or self.is_gate(path)
            or is_credential_file(path)
        )

    def is_gate(self, path: str, text: str | None = None) -> bool:
        """With its text, also whether it is a copy of the gate, or an export that may show it."""
        if path in self._gate_paths or GATE_NAME in path:
            return True
        return text is not None and self._is_withheld_whole(text)

    def filter_file(self, path: str, text: str) -> str | None:
        """The file as a reviewer sees it, on the same line numbers; None if not at all."""
        if self.hides_path(path) or self._is_withheld_whole(text):
            return None
        is_plan = path in self._plans
        if is_plan or may_hold_claims(path):
            text = blank_claims(text, path, known_plan=is_plan)
        else:
            text = _blank_lines(text, self._repeats_evidence)
        return self.filter_text(text)

    def filter_text(self, text: str) -> str:
        if "PRIVATE KEY-----" in text:
            text = _PRIVATE_KEY.sub(lambda key: "\n" * key[0].count("\n"), text)
        return redact(_blank_lines(text, self._betrays_gate))

    def filter_output(self, text: str) -> str:
        """What a test printed. Unlike a reviewer, it could read every file."""
        text = _blank_lines(self.filter_text(text), self._repeats_evidence)
        return _blank_lines(text, self._repeats_credentials)

    def _repeats_credentials(self, text: str) -> bool:
        return any(secret in text for secret in self._credentials)

    @cached_property
    def _credentials(self) -> set[str]:
        """The lines of credential files, and the values that they set."""
        # Git usually ignores those at the root, so no tree lists them.
        at_root = [path.name for path in self._repo.root.iterdir()]
        lines = []
        for files in self._sources:
            for path in filter(is_credential_file, {*files.paths, *at_root}):
                with contextlib.suppress(OSError):
                    lines += [line.strip() for line in (files.text(path) or "").splitlines()]
        values = [line.partition("=")[2].strip("'\" ") for line in lines]
        return set(filter(_is_telling, lines + values))

    def _repeats_evidence(self, text: str) -> bool:
        return any(evidence in text for evidence in self._evidence)

    def _betrays_gate(self, text: str) -> bool:
        """It names the gate, or quotes a line of it."""
        if self._gate_name.search(text):
            return True
        if not self._telling_gate_lines:
            return False
        squeezed = squeeze(canonical(text))
        return any(line in squeezed for line in self._telling_gate_lines)

    def _is_withheld_whole(self, text: str) -> bool:
        """It is our own output, a ledger or a gate, under whatever name."""
        head = text[:_HEAD_CHARACTERS].removeprefix("\ufeff")
        if is_export(head.encode(errors="replace")) or _LEDGER_LINE.match(head):
            return True
        if len(text) > _LONGEST_GATE:
            return False
        return (
            self._was_once_the_gate(text)
            or self._is_mostly_gate_lines(text)
            or _SHAPED_LIKE_A_GATE.match(head) is not None
        )

    def _was_once_the_gate(self, text: str) -> bool:
        content_hash = digest(text.replace("\r\n", "\n"))
        return self._state.was_ever_the_gate(content_hash) and bool(text.strip())

    def _is_mostly_gate_lines(self, text: str) -> bool:
        if not self._gate_lines:
            return False
        lines = _worded_lines(text)
        copied = sum(line in self._gate_lines for line in lines)
        return copied > 0 and 2 * copied >= len(lines)


def _blank_lines(text: str, holds_secret: Callable[[str], bool]) -> str:
    """Most texts hold none, so the whole is tested before its lines are."""
    if not holds_secret(text):
        return text
    return "\n".join("" if holds_secret(line) else line for line in text.split("\n"))


def _is_telling(line: str) -> bool:
    return len(line) >= _SHORTEST_TELLING_LINE


def _worded_lines(text: str) -> list[str]:
    """The lines that are more than punctuation."""
    lines = canonical(text).split("\n")
    return [squeeze(line) for line in lines if line.strip("-#`*{}[]()|=; \t")]


def _gate_paths(sources: list[Files]) -> set[str]:
    """The usual places, and each that some version of the settings names."""
    paths = set(USUAL_PLACES)
    for files in sources:
        try:
            config = parse_yaml(files.text(CONFIG) or "", RepositoryConfig, "")
        except BadInput:
            continue  # Only an old version can be unreadable: today's has been loaded already.
        if config.gate:
            paths.add(posixpath.normpath(config.gate))
    return paths


def _pattern_for_names(paths: set[str]) -> re.Pattern[str]:
    names = "|".join(re.escape(posixpath.basename(path)) for path in sorted(paths))
    return re.compile(rf"(?<![a-z0-9_-])(?:{names})(?![a-z0-9])", re.I)


def _gate_texts(repo: Repository, sources: list[Files], gate_paths: set[str]) -> set[str]:
    """Every version of the gate, and of its namesakes in other folders."""
    texts = set()
    for files in sources:
        namesakes = {path for path in files.paths if path.endswith(f"/{GATE_NAME}")}
        for path in gate_paths | namesakes:
            texts.add(files.text(path) or "")
    # `Disk` reads nothing outside the repository, and the gate may be there.
    for path in gate_paths:
        file = repo.root / path
        if file.is_file():
            texts.add(file.read_text(errors="replace"))
    return texts
