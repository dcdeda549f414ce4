"""What a reviewer must never see, and the one filter that takes it out."""

import posixpath
import re
from collections.abc import Iterator

from workbench.errors import BadInput
from workbench.exports import is_export
from workbench.files import parse_yaml
from workbench.git.repository import HOME
from workbench.git.trees import Disk, Files
from workbench.plan.blanking import blank_claims, may_hold_claims
from workbench.store.config import CONFIG, RepositoryConfig
from workbench.store.gate_file import GATE_NAME, USUAL_PLACES
from workbench.store.secrets import redact
from workbench.text import canonical, digest, squeeze
from workbench.work.model import Work

_CREDENTIAL_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:rc)?(?:[.-](?!example$|sample$|template$|dist$)[^/]*)?|[^/]+\.env"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)"
    r"|credentials(?:\.json)?|[^/]+\.(?:pem|key|p12|pfx|jks|keystore|tfstate))$"
)
_PRIVATE_KEY = re.compile(r"(?<=PRIVATE KEY-----)(?!['\"])[A-Za-z0-9+/=\s\\:,-]{40,}?(?=-----END)")
_SHAPED_LIKE_A_GATE = re.compile(
    r"\s*---\s*\n(?:(?!---).*\n){0,30}?(?:model_reviewers:|max:[\s{]*(?:critical|major|minor))"
)
_LEDGER_LINE = re.compile(r'\{"hash":"[0-9a-f]{64}","v":')
_SHORTEST_TELLING_LINE = 12


class Blindfold:
    def __init__(self, work: Work, versions: list[Files]) -> None:
        """`versions` are the other trees in which the gate may stand, as it once was."""
        sources = [Disk(work.repo), *versions]
        gates = {*USUAL_PLACES, *filter(None, map(_configured_gate, sources))}
        texts = {text for files in sources for text in _gate_texts(files, gates)}
        texts |= {
            path.read_text(errors="replace")
            for name in gates
            if (path := work.repo.root / name).is_file()
        }
        names = "|".join(re.escape(posixpath.basename(name)) for name in sorted(gates))
        self._names_gate = re.compile(rf"(?<![a-z0-9_-])(?:{names})(?![a-z0-9])", re.I)
        self._gate_paths = gates
        self._state = work.state
        self._gate_lines = {line for text in texts for line in _worded_lines(canonical(text))}
        claims = (each.claim.evidence for each in work.criteria if each.claim)
        self._evidence = [claim for claim in claims if len(claim) >= _SHORTEST_TELLING_LINE]
        self._telling = [line for line in self._gate_lines if len(line) >= _SHORTEST_TELLING_LINE]
        self._plans = work.ledger.plan_paths

    def hides_path(self, path: str) -> bool:
        folders = path.split("/")
        return bool(
            (HOME in folders and path not in self._plans)
            or ".git" in folders
            or self.is_gate(path)
            or _CREDENTIAL_FILE.search(path)
        )

    def is_gate(self, path: str, text: str | None = None) -> bool:
        """With its text, also whether it is a copy of the gate, or an export that may show it."""
        named = path in self._gate_paths or GATE_NAME in path
        return named or (text is not None and self._is_withheld_whole(text))

    def filter_file(self, path: str, text: str) -> str | None:
        """The file as a reviewer sees it, on the same line numbers; None if not at all."""
        if self.hides_path(path) or self._is_withheld_whole(text):
            return None
        if path in self._plans or may_hold_claims(path):
            text = blank_claims(text, path, known_plan=path in self._plans)
        elif any(claim in text for claim in self._evidence):
            lines = text.split("\n")
            text = "\n".join("" if any(c in ln for c in self._evidence) else ln for ln in lines)
        return self.filter_text(text)

    def filter_text(self, text: str) -> str:
        if "PRIVATE KEY-----" in text:
            text = _PRIVATE_KEY.sub(lambda key: "\n" * key[0].count("\n"), text)
        if self._betrays_gate(text):
            text = "\n".join("" if self._betrays_gate(line) else line for line in text.split("\n"))
        return redact(text)

    def _betrays_gate(self, text: str) -> bool:
        if self._names_gate.search(text):
            return True
        squeezed = squeeze(canonical(text)) if self._telling else ""
        return any(line in squeezed for line in self._telling)

    def _is_withheld_whole(self, text: str) -> bool:
        head = text[:2000].removeprefix("\ufeff")
        if is_export(head.encode(errors="replace")) or _LEDGER_LINE.match(head):
            return True
        if len(text) > 200_000:
            return False
        if self._state.was_ever_the_gate(digest(text.replace("\r\n", "\n"))) and text.strip():
            return True
        lines = _worded_lines(canonical(text)) if self._gate_lines else []
        copied = sum(line in self._gate_lines for line in lines)
        return (copied > 0 and 2 * copied >= len(lines)) or bool(_SHAPED_LIKE_A_GATE.match(head))


def _worded_lines(text: str) -> list[str]:
    return [squeeze(line) for line in text.split("\n") if line.strip("-#`*{}[]()|=; \t")]


def _configured_gate(files: Files) -> str | None:
    try:
        config = parse_yaml(files.text(CONFIG) or "", RepositoryConfig, "")
    except BadInput:
        return None  # Only an old version can be unreadable: today's has been loaded already.
    return config.gate and posixpath.normpath(config.gate)


def _gate_texts(files: Files, gates: set[str]) -> Iterator[str]:
    elsewhere = (path for path in files.paths if path.endswith(f"/{GATE_NAME}"))
    return filter(None, map(files.text, {*gates, *elsewhere}))
