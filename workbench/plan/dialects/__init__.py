"""One module for each way of writing criteria. Each has `read(Document) -> Reading`."""

from collections.abc import Callable
from importlib import import_module

from workbench.markdown import Document
from workbench.plan.model import Reading

# A plan in neither native form is read by the first of these that finds a criterion.
BY_PRECEDENCE = (
    "gates",
    "gsd",
    "humanlayer",
    "superpowers",
    "openspec",
    "table",
    "spec_kit",
    "kiro",
    "execplan",
    "checklist",
    "section",
)


def reader(name: str) -> Callable[[Document], Reading]:
    """Imported on demand, so that a native plan does not pay for compiling every pattern."""
    read: Callable[[Document], Reading] = import_module(f"{__name__}.{name}").read
    return read
