"""Write the first files, from the templates. Nothing that exists is overwritten."""

import re
from pathlib import Path

from workbench.bundled import bundled
from workbench.errors import BadInput
from workbench.files import write_atomically
from workbench.git.repository import Repository
from workbench.store.config import repository_config
from workbench.store.gate_file import GATE_NAME, find_gate
from workbench.text import squeeze

PLANS = "plans"


def _template(name: str) -> str:
    return (bundled("contracts") / "templates" / name).read_text()


def init(repo: Repository) -> list[Path]:
    repo.prepare_home()
    wanted = {repo.own_path("config.yaml"): "config.yaml"}
    if find_gate(repo, repository_config(repo)) is None:
        wanted[repo.own_path(GATE_NAME)] = "gate.md"
    missing = [path for path in wanted if not path.exists()]
    for path in missing:
        write_atomically(path, _template(wanted[path]).encode())
    return missing


def slug(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:60] or "plan"


def new_plan(repo: Repository, title: str, path: Path | None = None) -> Path:
    path = path or repo.root / PLANS / f"{slug(title)}.md"
    if (repo.root / repo.relative(path)).exists():
        raise BadInput(f"{repo.relative(path)} exists. Choose another title, or pass --path.")
    write_atomically(path, _template("plan.md").replace("{title}", squeeze(title)).encode())
    return path
