"""In a scratch copy, load the project from the copy, wherever its install points."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_COPY = os.environ["WORKBENCH_COPY"]
_ORIGINAL = os.environ["WORKBENCH_ORIGINAL"]


def _in_copy(path: str) -> str:
    """The copy's counterpart of one of the project's own files. Any other path stays as it is."""
    real = os.path.realpath(path)
    is_installed = "-packages/" in real + "/" or real.startswith(sys.base_prefix + "/lib/")
    if is_installed or not (real + "/").startswith(_ORIGINAL + "/"):
        return path
    return _COPY + real[len(_ORIGINAL) :]


class _Redirect:
    """For installs that map a package to a folder, or that copied it into the environment."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> "ModuleSpec | None":
        if name == "pip._internal.commands.install":
            _keep_pip_from_writing()
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec:
                return _redirected(spec)
        return None


def _redirected(spec: ModuleSpec) -> ModuleSpec:
    if not spec.has_location or not spec.origin:
        return spec
    file = _in_copy(spec.origin)
    if file != spec.origin:
        folder = os.path.dirname(file)
        if spec.submodule_search_locations is not None:
            folder = os.path.dirname(folder)
        found = PathFinder.find_spec(spec.name, [folder])
        if found is None:
            raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
        return found
    if "-packages/" in file and "." not in spec.name:
        for folder in (_COPY + "/src", _COPY):
            if os.path.isfile(f"{folder}/{spec.name}/__init__.py") and _is_the_project(spec):
                return PathFinder.find_spec(spec.name, [folder]) or spec
    return spec


def _is_the_project(spec: ModuleSpec) -> bool:
    """Whether something beside this package was installed from the project's folder."""
    packages = str(spec.origin).rpartition("-packages/")[0] + "-packages"
    for name in os.listdir(packages):
        record = f"{packages}/{name}/direct_url.json"
        if name.endswith(".dist-info") and os.path.isfile(record):
            with open(record, encoding="utf-8") as file:
                if f'"file://{_ORIGINAL}"' in file.read():
                    return True
    return False


def _keep_pip_from_writing() -> None:
    """An environment that is older than the copy is the user's own."""
    settings = os.path.join(sys.prefix, "pyvenv.cfg")
    made = os.stat(settings).st_mtime if os.path.exists(settings) else 0
    if made < float(os.environ["WORKBENCH_COPIED_AT"]):
        os.environ["PIP_DRY_RUN"] = "1"


_PROBES = os.path.dirname(__file__)
sys.path[:] = [entry if entry == _PROBES else _in_copy(entry) for entry in sys.path]
# After the watcher in sitecustomize.py, which has to see every import.
sys.meta_path.insert(1, _Redirect)
