"""Files that serve the tests though they live among the work, as their content shows."""

import posixpath
import re

from workbench.git.repository import Repository

_JAVASCRIPT = ("*.[jt]s", "*.[cm][jt]s", "*.[jt]sx")
_SETTINGS = ("*vite*.config.*", "*jest.config.*", "*package.json")
_SETUP = re.compile(r"(?:setupFiles\w*|globalSetup)\W?\s*:\s*(\[[^\]]*\]|\S+)")
_FILE_SNAPSHOT = re.compile(r"toMatchFileSnapshot\(\s*(\S+)")
_QUOTED = re.compile(r"""['"`](?:<rootDir>/)?([^'"`$]+)['"`]""")


def support_files(repo: Repository) -> set[str]:
    found = _holding(repo, r'^(import)?[[:space:]]*"testing"', "*internal/*.go")
    found |= _holding(repo, "from ['\"](vitest|@jest/globals)['\"]", *_JAVASCRIPT)
    for path in _holding(repo, "setupFiles|globalSetup", *_SETTINGS):
        found |= _named_in(repo, path, _SETUP)
    for path in _holding(repo, "toMatchFileSnapshot", *_JAVASCRIPT):
        found |= _named_in(repo, path, _FILE_SNAPSHOT)
    return found


def _holding(repo: Repository, pattern: str, *pathspecs: str) -> set[str]:
    paths = repo.files_matching("--untracked", "-e", pattern, "--", *pathspecs)
    return {path for path in paths if not path.startswith("vendor/")}


def _named_in(repo: Repository, path: str, setting: re.Pattern[str]) -> set[str]:
    values = setting.findall((repo.root / path).read_text(errors="replace"))
    folder = posixpath.dirname(path)
    names = {
        posixpath.normpath(posixpath.join(folder, name))
        for name in _QUOTED.findall(" ".join(values))
    }
    return {name for name in names if (repo.root / name).is_file()}
