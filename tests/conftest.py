import os
from pathlib import Path
from unittest import mock

import pytest

from tests.support.home import scratch_environment
from tests.support.project import SHARED, Project
from tests.support.server import Server
from tests.support.shop import PYTHON, Shop


@pytest.fixture(autouse=True)
def scratch_home(tmp_path):
    with mock.patch.dict(os.environ, scratch_environment(tmp_path / "home"), clear=True):
        yield


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "project")


@pytest.fixture
def open_shop(tmp_path):
    return lambda files=PYTHON: Shop.open(tmp_path / "shop", files)


@pytest.fixture
def built(project):
    """Frozen, implemented and verified: ready for a review."""
    project.freeze()
    project.implement()
    return project


@pytest.fixture
def server(scratch_home):
    server = Server()
    os.environ.update(server.environment)
    yield server
    server.close()


@pytest.fixture
def configure(scratch_home):
    def write(text):
        path = Path(os.environ["XDG_CONFIG_HOME"], "workbench", "config.yaml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    return write


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("other people's test data is not beside this checkout")
    return SHARED


@pytest.fixture
def claude(server):
    """The maker's npm package, named by WORKBENCH_TEST_CLAUDE; never one found on the PATH."""
    if not (program := os.environ.get("WORKBENCH_TEST_CLAUDE")):
        pytest.skip("set WORKBENCH_TEST_CLAUDE to the claude of a fresh npm install")
    os.environ["PATH"] = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    return program
