"""Copy the policies into AGENTS.md, where every agent reads them."""

import re

from workbench.files import read_text, write_atomically
from workbench.git.repository import Repository
from workbench.git.trees import Disk
from workbench.marked_blocks import with_block
from workbench.rules.lessons import load_lessons
from workbench.rules.policies import Policy, from_lessons, load_policies


def export_to_agents(repo: Repository) -> int:
    """Write the policies that AGENTS.md does not hold already into it. Returns how many."""
    disk = Disk(repo)
    policies = [*load_policies(disk).usable, *from_lessons(load_lessons(disk).usable)]
    exported = [policy for policy in policies if policy.origin != "agents" and policy.advisory]
    sections = ["## House rules", "Written by `workbench rules --export`."]
    sections += [_section(policy) for policy in exported]
    path = repo.root / repo.relative(repo.root / "AGENTS.md")
    old = read_text(path, "AGENTS.md") if path.exists() else ""
    write_atomically(path, with_block(old, "rules", "\n\n".join(sections)).encode())
    return len(exported)


def _section(policy: Policy) -> str:
    if policy.scope == "on-demand":
        return f"### When it bears on the task\n\nRead {policy.name}."
    demoted = re.sub(r"(?m)^#+ ", "#### ", policy.text)
    return f"### For {policy.reach} ({policy.name})\n\n{demoted}"
