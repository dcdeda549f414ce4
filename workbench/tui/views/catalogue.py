"""Makes each view, and imports it only then."""

from workbench.markdown import Document
from workbench.tui.names import ViewName
from workbench.tui.views.base import View, ViewHost
from workbench.tui.views.plan import PlanView


def first_view(host: ViewHost, plan_start: Document | None) -> View:
    """What is shown until the ledger has been read."""
    if plan_start is None:
        return create_view(host, ViewName.DIFF)
    view = PlanView(host)
    view.preview(plan_start)
    return view


def create_view(host: ViewHost, name: ViewName) -> View:
    if name.needs_plan and host.subject.plan is None:
        from workbench.tui.views.no_plan import NoPlanView

        return NoPlanView(host, name)
    match name:
        case ViewName.PLAN:
            return PlanView(host)
        case ViewName.FALSIFY:
            from workbench.tui.views.falsify import FalsifyView

            return FalsifyView(host)
        case ViewName.FREEZE:
            from workbench.tui.views.freeze import FreezeView

            return FreezeView(host)
        case ViewName.ASSESS:
            from workbench.tui.views.assess import AssessView

            return AssessView(host)
        case ViewName.REVIEW:
            from workbench.tui.views.review import ReviewView

            return ReviewView(host)
        case ViewName.GATE:
            from workbench.tui.views.gate import GateView

            return GateView(host)
        case ViewName.DIFF:
            from workbench.tui.views.diff import DiffView

            return DiffView(host)
        case ViewName.RULES:
            from workbench.tui.views.rules import RulesView

            return RulesView(host)
