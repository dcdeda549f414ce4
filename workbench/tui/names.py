"""The names of the views, and of the panes that they fill."""

from enum import StrEnum, auto

from workbench.marks import STAGES


class ViewName(StrEnum):
    """Each value is also the action that shows the view."""

    PLAN = auto()
    FALSIFY = auto()
    FREEZE = auto()
    ASSESS = auto()
    REVIEW = auto()
    GATE = auto()
    DIFF = auto()
    RULES = auto()

    @property
    def needs_plan(self) -> bool:
        return self in (ViewName.PLAN, ViewName.FALSIFY, ViewName.FREEZE, ViewName.ASSESS)


class PaneName(StrEnum):
    """Each value is also the pane's ID in the style sheet."""

    MAIN = auto()
    SIDE = auto()
    LOWER = auto()


STAGE_VIEWS = {stage: ViewName(stage.lower()) for stage in STAGES}
