"""Which files differ between two trees."""

from msgspec import Struct

from workbench.git.repository import Repository


class FileChange(Struct, frozen=True, gc=False):
    status: str
    """A, M, D or T, as git prints it."""
    path: str
    header: str
    """Git's raw line: `:OLD_MODE NEW_MODE OLD_BLOB NEW_BLOB STATUS`. It is split only if asked."""

    @property
    def blob(self) -> str:
        return self.header.split()[3]

    @property
    def before(self) -> str:
        """The mode and blob; empty if there was no such file."""
        old_mode, _, old_blob, _, _ = self.header.removeprefix(":").split()
        return "" if self.status == "A" else f"{old_mode} {old_blob}"

    @property
    def after(self) -> str:
        _, new_mode, _, new_blob, _ = self.header.split()
        return "" if self.status == "D" else f"{new_mode} {new_blob}"


def parse_changes(raw: str) -> list[FileChange]:
    """From git's `--raw -z` output, in which headers and paths alternate."""
    fields = raw.split("\0")
    pairs = zip(fields[0::2], fields[1::2], strict=False)
    return [FileChange(header[-1], path, header) for header, path in pairs]


def changes_between(repo: Repository, old: str, new: str) -> list[FileChange]:
    if old == new:
        return []
    return parse_changes(repo.git("diff-tree", "-r", "-z", "--raw", "--no-renames", old, new))
