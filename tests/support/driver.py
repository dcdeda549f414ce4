"""The screen under Textual's Pilot, driven by keys and read as text."""

import asyncio
import contextlib
import functools
import time

from workbench.git.repository import Repository
from workbench.tui.app import WorkbenchApp
from workbench.tui.subject import change_opening, plan_opening
from workbench.tui.work_screen import WorkScreen


def in_event_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    async def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"it never happened:\n{self.text}"
            await asyncio.sleep(0.02)

    async def see(self, text):
        await self.until(lambda: text in self.text)

    async def press(self, *keys, see=""):
        await self.pilot.press(*keys)
        await self.see(see)

    async def enter(self, text, see=""):
        await self.press(*text, "enter", see=see)


@contextlib.asynccontextmanager
async def driving(first, size=(140, 40)):
    async with WorkbenchApp(first).run_test(size=size) as pilot:
        yield Driver(pilot)


@contextlib.asynccontextmanager
async def opened(project, plan="plan.md", size=(140, 40)):
    """With `plan=None`, on the branch's change."""
    repo = Repository(project.root)
    opening = plan_opening(repo, plan) if plan else change_opening(repo)
    async with driving(lambda: WorkScreen(opening), size) as driver:
        await driver.see("Next: ")
        yield driver
