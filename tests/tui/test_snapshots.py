"""Each screen as text, at both sizes. WORKBENCH_RESNAP=1 writes them anew."""

import os
import re
from pathlib import Path
from random import Random

import pytest

from tests.support.driver import driving, in_event_loop, opened
from workbench.demo.story import PLAN, STORY, demo_project, play
from workbench.git.repository import Repository
from workbench.judge.labelling import LabelSession
from workbench.judge.store import JudgeStore
from workbench.tui.label_screen import LabelScreen

FOLDER = Path(__file__).with_name("snapshots")
RESNAP = os.environ.get("WORKBENCH_RESNAP")
SCREENS = {
    "plan": ("1", "AC-1", ""),
    "falsify": ("2", "FAIL: test_lockout", ""),
    "freeze": ("3", "2 files in tests/", ""),
    "assess": ("4", "Ran 1 test", ""),
    "weakened": ("j", "How the old test fails", ""),
    "accept": ("a", "Accept all of this?", "n"),
    "review": ("5", "os.system", ""),
    "send": ("r", "Will use", "escape"),
    "gate": ("6", "BLOCKED", ""),
    "diff": ("d", "import hmac", ""),
    "comment": ("c", "enter save", "escape"),
    "help": ("?", "Keys in this view", "q"),
    "rules": ("8", "cited", ""),
    "plans": ("p", "next: pass 1 weakened", ""),
}


def steady(text):
    """Hashes, durations and temporary paths differ from run to run."""
    text = re.sub(
        r"\b(?:F-[0-9a-f]{4}|[0-9a-f]{8,12}|\d\.\d+s|\d s)\b", lambda m: "#" * len(m[0]), text
    )
    return re.sub(r"(?s)Traceback.*?(?=\n╰)", "…", text).replace("▐", " ") + "\n"


async def compare(ui, name):
    await ui.pilot.pause(0.2)
    path = FOLDER / f"{name}.txt"
    if RESNAP:
        path.write_text(steady(ui.text))
    await ui.until(lambda: steady(ui.text) == path.read_text(), seconds=10)


@pytest.mark.parametrize("size", [(80, 24), (140, 40)], ids=["80x24", "140x40"])
@in_event_loop
async def test_each_screen(project, size):
    project.root = project.root.with_name("logins")
    with demo_project(project.root) as plan:
        for beat in STORY[:8]:
            play(beat, plan)
        async with opened(project, PLAN, size) as ui:
            for name, (key, wanted, leave) in SCREENS.items():
                await ui.press(key, see="Approach" if name == "plan" else wanted)
                await compare(ui, f"{name}-{size[0]}")
                await ui.press(*filter(None, [leave]))


@pytest.mark.parametrize("size", [(80, 24), (140, 40)], ids=["80x24", "140x40"])
@in_event_loop
async def test_the_label_screen(project, size):
    with demo_project() as plan:
        session = LabelSession(JudgeStore(Repository(plan.parent)), random=Random(1))
        async with driving(lambda: LabelScreen(session), size) as ui:
            await ui.press("a", see="/1")
            await compare(ui, f"label-{size[0]}")
            await ui.press("f", see="kappa")
            await compare(ui, f"figures-{size[0]}")
