"""The doctor and the back ends agree on what is missing."""

import pytest

from workbench.models.choose import Model, connect, missing_for
from workbench.models.protocol import ModelError
from workbench.store.config import UserConfig


@pytest.mark.parametrize(
    ("provider", "advice"), [("claude-cli", "Install Claude Code"), ("openai", "OPENAI_API_KEY")]
)
def test_a_back_end_refuses_for_the_reason_that_the_doctor_gives(
    provider, advice, monkeypatch, tmp_path
):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", "")
    model = Model(provider, "some-model")
    with pytest.raises(ModelError, match=advice) as refusal:
        connect(model, UserConfig())
    assert missing_for(model) == str(refusal.value)


def test_a_local_server_needs_no_key(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1")
    assert missing_for(Model("openai", "local")) is None
