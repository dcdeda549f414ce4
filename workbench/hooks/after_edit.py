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


def faults_in(written: str) -> str:
    path = Path(written).resolve()
    if not path.is_file() or (checkout := find_checkout(str(path.parent))) is None:
        return ""
    repo = Repository(Path(checkout.root))
    disk, name = Disk(repo, FOLDERS), repo.relative(path)
    if not is_scanned(name) or not (text := (disk.text(name) or "").removeprefix("\ufeff")):
        return ""
    error = _syntax_error(path, name, text)
    faults = [f"{name} does not parse: {shorten(squeeze(error), 400)}"] if error else []
    committed = set((repo.try_git("cat-file", "blob", f"HEAD:{name}") or "").splitlines())
    hits = Scanner(load_lessons(disk).usable).scan(name, text)
    faults += [
        f"{name}:{hit.line}: {hit.lesson.title}. Fix: {squeeze(hit.lesson.fix)}"
        for hit in hits
        if hit.text not in committed
    ][:_MOST_HITS]
    return "\n".join(faults)


def _syntax_error(path: Path, name: str, text: str) -> str:
    import yaml

    language = language_of(name, text)
    try:
        if language == "python":
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text, name)
        elif language == "json" and not _JSON_WITH_COMMENTS.search(name):
            json.loads(text)
        elif language == "toml":
            tomllib.loads(text)
        elif language == "yaml" and not re.search(r"(?<!\$)\{[{%]", text):
            list(yaml.parse(text, yaml.SafeLoader))
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg} (as Python 3.{sys.version_info.minor})"
    except (ValueError, yaml.YAMLError) as error:
        return str(error)
    if language == "shell" and path.suffix != ".bats" and "zsh" not in text[:40]:
        return _complaint_of(["bash", "-O", "extglob", "-n", str(path)], path)
    if language == "javascript" and shutil.which("node") and not re.search("</|/>|@flow", text):
        complaint = _complaint_of(["node", "--check", str(path)], path)
        # Whether a file is a module depends on settings that Node may not be the one to read.
        return "" if re.search(r"import statement|token 'export'", complaint) else complaint
    return ""


def _complaint_of(command: list[str], path: Path) -> str:
    done = run_process(command, path.parent, 10)
    return done.output.partition("\n    at ")[0] if done.exit else ""
