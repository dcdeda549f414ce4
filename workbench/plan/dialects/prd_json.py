"""A JSON list of tasks or user stories, each with its acceptance criteria."""

import json

import msgspec
from msgspec import Struct

from workbench.markdown import Document
from workbench.plan.claims import tick
from workbench.plan.commands import Check, check_in, is_bare_command
from workbench.plan.model import Criterion, Problem, Reading
from workbench.text import canonical


class _Story(Struct):
    id: str | int = ""
    acceptance_criteria: list[str] = []
    camel_case: list[str] = msgspec.field(default_factory=list, name="acceptanceCriteria")
    passes: bool | None = None


class _Product(Struct):
    stories: list[_Story] = msgspec.field(default_factory=list, name="userStories")
    tasks: list[_Story] = []


def read(document: Document) -> Reading:
    text = document.text
    try:
        loaded = msgspec.convert(json.loads(text), list[_Story] | _Product, strict=False)
    except json.JSONDecodeError as error:
        return Reading(
            [], [Problem(error.lineno, "json", f"Not valid JSON: {error.msg}. Mend it.")]
        )
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        return Reading([], [Problem(1, "json", f"{error}. List each criterion as a string.")])
    reading = Reading()
    position, line = 0, 1
    for story in loaded if isinstance(loaded, list) else loaded.stories + loaded.tasks:
        for written in story.acceptance_criteria + story.camel_case:
            if (found := text.find(json.dumps(written, ensure_ascii=False), position)) >= 0:
                line += text.count("\n", position, found)
                position = found + 1
            sentence = canonical(written)
            check = Check(sentence) if is_bare_command(sentence) else check_in(sentence)
            reading.criteria.append(
                Criterion(
                    text=sentence,
                    command=check.command if check else None,
                    expect=check.expect if check else "",
                    line=line,
                    slice=str(story.id),
                    claim=tick(story.passes),
                )
            )
    return reading
