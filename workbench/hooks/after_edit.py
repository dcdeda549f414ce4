"""What is wrong with a file that an agent has just edited. Nothing in the file is run."""

import ast
import json
import re
import shutil
import sys
import tomllib
import warnings
from pathlib import Path

from workbench.git.repository import Repository
from workbench.git.trees import Disk
from workbench.hooks.checkout import find_checkout
from workbench.process import run_process
from workbench.rules.languages import language_of
from workbench.rules.lessons import FOLDERS, load_lessons
from workbench.rules.scan import Scanner
from workbench.rules.sources import is_scanned
from workbench.text import shorten, squeeze

_MOST_HITS = 10
_JSON_WITH_COMMENTS = re.compile(r"[tj]sconfig|\.vscode/|devcontainer|\.eslintrc")
_TEMPLATE_TAG = re.compile(r"(?<!\$)\{[{%]")
_JSX_OR_FLOW = re.compile("</|/>|@flow")
_ABOUT_MODULES = re.compile(r"import statement|token 'export'")


def faults_in(written_path: str) -> list[str]:
    path = Path(written_path).resolve()
    checkout = find_checkout(str(path.parent))
    if checkout is None or not path.is_file():
        return []
    repo = Repository(Path(checkout.root))
    name = repo.relative(path)
    disk = Disk(repo, FOLDERS)
    text = (disk.text(name) or "").removeprefix("\ufeff")
    if not text or not is_scanned(name):
        return []
    faults = []
    error = _syntax_error(path, name, text)
    if error:
        faults.append(f"{name} does not parse: {shorten(squeeze(error), 400)}")
    hits = Scanner(load_lessons(disk).usable).scan(name, text)
    if not hits:
        return faults
    committed = set((repo.try_git("cat-file", "blob", f"HEAD:{name}") or "").splitlines())
    new_hits = [hit for hit in hits if hit.text not in committed]
    for hit in new_hits[:_MOST_HITS]:
        faults.append(f"{name}:{hit.line}: {hit.lesson.title}. Fix: {squeeze(hit.lesson.fix)}")
    return faults


def _syntax_error(path: Path, name: str, text: str) -> str | None:
    language = language_of(name, text)
    if language == "shell":
        return _shell_error(path, text)
    if language == "javascript":
        return _javascript_error(path, text)
    import yaml

    try:
        if language == "python":
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text, name)
        elif language == "json" and not _JSON_WITH_COMMENTS.search(name):
            json.loads(text)
        elif language == "toml":
            tomllib.loads(text)
        elif language == "yaml" and not _TEMPLATE_TAG.search(text):
            list(yaml.parse(text, yaml.SafeLoader))
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg} (as Python 3.{sys.version_info.minor})"
    except (ValueError, yaml.YAMLError) as error:
        return str(error)
    return None


def _shell_error(path: Path, text: str) -> str | None:
    is_another_shell = path.suffix == ".bats" or "zsh" in text[:40]
    if is_another_shell:
        return None
    return _complaint_of(["bash", "-O", "extglob", "-n", str(path)], path)


def _javascript_error(path: Path, text: str) -> str | None:
    if not shutil.which("node") or _JSX_OR_FLOW.search(text):
        return None
    complaint = _complaint_of(["node", "--check", str(path)], path)
    # Whether a file is a module depends on settings that Node may not be the one to read.
    if complaint and _ABOUT_MODULES.search(complaint):
        return None
    return complaint


def _complaint_of(command: list[str], path: Path) -> str | None:
    """What the program said, without its stack, if it failed."""
    finished = run_process(command, path.parent, timeout=10)
    return finished.output.partition("\n    at ")[0] if finished.exit else None
