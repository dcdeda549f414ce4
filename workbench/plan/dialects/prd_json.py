"""A JSON list of tasks or user stories, each with its acceptance criteria."""

import json

import msgspec
from msgspec import Struct

from workbench.markdown import Document
from workbench.plan.claims import tick
from workbench.plan.commands import check_in, is_bare_command
from workbench.plan.dialects.common import set_check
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
        stories = _stories_in(text)
    except json.JSONDecodeError as error:
        problem = Problem(error.lineno, "json", f"Not valid JSON: {error.msg}. Mend it.")
        return Reading(problems=[problem])
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        problem = Problem(1, "json", f"{error}. List each criterion as a string.")
        return Reading(problems=[problem])
    reading = Reading()
    position = 0
    line = 1
    for story in stories:
        for written in story.acceptance_criteria + story.camel_case:
            # The JSON parser keeps no positions, so look for each string after the one before.
            found = text.find(json.dumps(written, ensure_ascii=False), position)
            if found >= 0:
                line += text.count("\n", position, found)
                position = found + 1
            reading.criteria.append(_criterion(canonical(written), story, line))
    return reading


def _stories_in(text: str) -> list[_Story]:
    loaded: list[_Story] | _Product
    loaded = msgspec.convert(json.loads(text), list[_Story] | _Product, strict=False)
    if isinstance(loaded, _Product):
        return loaded.stories + loaded.tasks
    return loaded


def _criterion(sentence: str, story: _Story, line: int) -> Criterion:
    criterion = Criterion(text=sentence, line=line, slice=str(story.id), claim=tick(story.passes))
    if is_bare_command(sentence):
        set_check(criterion, sentence)
    else:
        check = check_in(sentence)
        if check:
            set_check(criterion, check.command, check.expect)
    return criterion
