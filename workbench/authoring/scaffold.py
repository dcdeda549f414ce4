"""Write the first files, from the templates. Nothing that exists is overwritten."""

import re
from pathlib import Path

from workbench.errors import BadInput
from workbench.files import write_atomically
from workbench.git.repository import Repository
from workbench.shipped_files import shipped_folder
from workbench.store.config import repository_config
from workbench.store.gate_file import GATE_NAME, find_gate
from workbench.text import squeeze

PLANS = "plans"
_LONGEST_SLUG = 60


def _template(name: str) -> str:
    return (shipped_folder("contracts") / "templates" / name).read_text()


def init(repo: Repository) -> list[Path]:
    repo.prepare_home()
    templates = {repo.own_path("config.yaml"): "config.yaml"}
    if find_gate(repo, repository_config(repo)) is None:
        templates[repo.own_path(GATE_NAME)] = "gate.md"
    missing = [path for path in templates if not path.exists()]
    for path in missing:
        write_atomically(path, _template(templates[path]).encode())
    return missing


def slug(title: str) -> str:
    words = re.findall(r"[^\W_]+", title.lower())
    return "-".join(words)[:_LONGEST_SLUG] or "plan"


def new_plan(repo: Repository, title: str, path: Path | None = None) -> Path:
    path = path or repo.root / PLANS / f"{slug(title)}.md"
    name = repo.relative(path)
    if (repo.root / name).exists():
        raise BadInput(f"{name} exists. Choose another title, or pass --path.")
    text = _template("plan.md").replace("{title}", squeeze(title))
    write_atomically(path, text.encode())
    return path
