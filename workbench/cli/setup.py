"""completion and schema."""

import json
from importlib import import_module

import click

# Each YAML format that people write, and the shape that reads it.
SHAPES = {
    "config": "store.config.RepositoryConfig",
    "user-config": "store.config.UserConfig",
    "strategy": "store.config.Strategy",
    "lens-pack": "review.lenses.Pack",
    "cases": "review.lens_eval.Cases",
    "plan": "plan.read.FrontMatter",
    "gate": "gate.config.WrittenGate",
    "lesson": "rules.lessons.Lesson",
    "policy": "rules.policy_header.Header",
}
_NOT_WRITTEN = {"Lesson": ("path", "why"), "Pack": ("origin",)}


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """In your shell's start-up file: eval "$(workbench completion bash)" """
    from click.shell_completion import get_completion_class

    writer = get_completion_class(shell)
    assert writer
    click.echo(writer(ctx.find_root().command, {}, "workbench", "_WORKBENCH_COMPLETE").source())


@click.command()
@click.argument("name", type=click.Choice(list(SHAPES)))
def schema(name: str) -> None:
    """For plan, gate, lesson and policy, it describes the front matter."""
    import msgspec

    module, _, shape = f"workbench.{SHAPES[name]}".rpartition(".")
    described = msgspec.json.schema(getattr(import_module(module), shape))
    for field in _NOT_WRITTEN.get(shape, ()):
        del described["$defs"][shape]["properties"][field]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    click.echo(json.dumps({"$schema": dialect, **described}, indent=2))
