"""Which files differ between two trees."""

from msgspec import Struct

from workbench.git.repository import Repository


class FileChange(Struct, frozen=True):
    status: str
    """A, M, D or T, as git prints it."""
    path: str
    header: str

    @property
    def blob(self) -> str:
        return self.header.split()[3]

    @property
    def before(self) -> str:
        """The mode and blob; empty if there was no such file."""
        return "" if self.status == "A" else " ".join(self.header[1:].split()[0:4:2])

    @property
    def after(self) -> str:
        return "" if self.status == "D" else " ".join(self.header.split()[1:4:2])


def parse_changes(raw: str) -> list[FileChange]:
    fields = raw.split("\0")
    return [
        FileChange(header[-1], path, header)
        for header, path in zip(fields[0::2], fields[1::2], strict=False)
    ]


def changes_between(repo: Repository, old: str, new: str) -> list[FileChange]:
    if old == new:
        return []
    return parse_changes(repo.git("diff-tree", "-r", "-z", "--raw", "--no-renames", old, new))
