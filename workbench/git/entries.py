"""Trees that are put together from other trees. An entry is a mode and a blob, or empty."""

import io
from collections.abc import Collection, Iterable, Mapping

from workbench.git.repository import Repository, join_paths, run_git
from workbench.git.scratch_index import ScratchIndex
from workbench.git.trees import next_blob
from workbench.scratch_folders import scratch_folder


def blob_of(entry: str) -> str:
    return entry.partition(" ")[2]


def is_file(entry: str) -> bool:
    return entry.startswith("100")


def with_content(repo: Repository, entry: str, content: bytes) -> str:
    mode = entry.partition(" ")[0] or "100644"
    return f"{mode} {repo.write_blob(content)}"


def read_entries(repo: Repository, entries: Iterable[str]) -> dict[str, bytes]:
    """Those that are files, and that git has."""
    wanted = [entry for entry in dict.fromkeys(entries) if is_file(entry)]
    if not wanted:
        return {}
    asked = "".join(f"{blob_of(entry)}\n" for entry in wanted).encode()
    batch = io.BytesIO(run_git(repo.root, "cat-file", "--batch", stdin=asked))
    contents = {entry: next_blob(batch) for entry in wanted}
    return {entry: content for entry, content in contents.items() if content is not None}


def all_entries(repo: Repository, tree: str) -> dict[str, str]:
    """Quicker than `Tree.entries`, which has git look up each file's size."""
    entries = {}
    for row in repo.git("ls-tree", "-rz", tree).split("\0")[:-1]:
        header, path = row.split("\t", 1)
        mode, _, blob = header.split()
        entries[path] = f"{mode} {blob}"
    return entries


def entries_at(repo: Repository, tree: str, paths: Collection[str]) -> dict[str, str]:
    entries = all_entries(repo, tree) if paths else {}
    return {path: entries.get(path, "") for path in paths}


def tree_with(repo: Repository, tree: str, entries: Mapping[str, str]) -> str:
    """An empty entry removes its path."""
    if not entries:
        return tree
    absent = "0 " + "0" * len(repo.empty_tree)
    # Removals first, so that a file can take the place of a folder.
    ordered = sorted(entries.items(), key=lambda pair: bool(pair[1]))
    rows = [f"{entry or absent}\t{path}" for path, entry in ordered]
    with ScratchIndex(repo) as index:
        index.git("read-tree", "--no-sparse-checkout", tree)
        index.git("update-index", "-z", "--index-info", stdin=join_paths(rows))
        return index.git("write-tree")


def has_object(repo: Repository, name: str) -> bool:
    return repo.try_git("cat-file", "-e", "--end-of-options", name) is not None


def merged_entry(repo: Repository, ancestor: str, ours: str, theirs: str) -> str:
    """Both sides' edits of one file. Where they conflict, ours stand."""
    contents = read_entries(repo, [ancestor, ours, theirs])
    if ours not in contents or theirs not in contents or b"\0" in b"".join(contents.values()):
        return ours
    with scratch_folder("merge") as folder:
        files = [folder / name for name in ("ours", "ancestor", "theirs")]
        for file, entry in zip(files, (ours, ancestor, theirs), strict=True):
            file.write_bytes(contents.get(entry, b""))
        merged = run_git(repo.root, "merge-file", "--stdout", "--ours", *map(str, files))
    return with_content(repo, ours, merged)
