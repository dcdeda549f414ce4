"""Every program that a script may start, and the folders in which it may do so."""

import os
from posixpath import basename
from typing import NamedTuple

from workbench.shell.folders import Ends, Place, after, merged
from workbench.shell.parse import guess, parse
from workbench.shell.programs import DEEPEST_SCRIPT, SHELLS, inner_script, program_index
from workbench.shell.syntax import Body, Command, Pipeline, Unparsed

LONGEST_PARSED = 30_000
"""A longer command is only searched for telling words, so that padding cannot wear a guard out."""

_MOST_EXPANDED = 2 * LONGEST_PARSED
_DEEPEST = 80


class Call(NamedTuple):
    words: list[str]
    """The program by its bare name, without wrappers, then its arguments."""
    inputs: list[str]
    outputs: list[str]
    piped: bool
    """The call before it writes to it."""
    folders: list[str]
    """Where it may run, as far as is known."""

    @property
    def program(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]


def calls_in(text: str, folder: str) -> list[Call]:
    """What cannot be parsed is guessed at, so that it hides nothing that is plain to see."""
    walk = _Walk(folder)
    walk.script(text, [Place(folder)])
    return walk.calls


class _Walk:
    def __init__(self, folder: str) -> None:
        self.start = Place(folder)
        self.calls: list[Call] = []
        self.functions: dict[str, Command] = {}
        self.returned: list[Place] = []
        self.expanded = 0
        """How much text of functions has been read again at their calls."""
        self.scripts = 0
        self.depth = 0

    def script(self, text: str, places: list[Place]) -> Ends:
        script = parse(text)
        if isinstance(script, Unparsed) or self.depth > _DEEPEST:
            script = guess(text)
        self.scripts += 1
        ends = self._sequence(script.pipelines, places)
        self.scripts -= 1
        return ends

    def _sequence(
        self, pipelines: list[Pipeline], places: list[Place], tested: bool = False
    ) -> Ends:
        self.depth += 1
        ends = Ends(places, [])
        operator = ";"
        for pipeline in pipelines:
            if operator == "&&":
                step = self._pipeline(pipeline, ends.passed)
                skipped = Ends([], ends.failed)
            elif operator == "||":
                step = self._pipeline(pipeline, ends.failed)
                skipped = Ends(ends.passed, [])
            else:
                places = ends.either
                step = self._pipeline(pipeline, places)
                skipped = Ends([], [])
            operator = pipeline.then
            if operator == ";" and not tested and pipeline.stages[0].program == "cd":
                step = Ends(step.passed, [at for at in step.failed if not at.exits_on_failure])
            ends = _union(skipped, step)
            if operator == "&":
                ends = Ends(places, [])
        self.depth -= 1
        return ends

    def _pipeline(self, pipeline: Pipeline, places: list[Place]) -> Ends:
        # Substitutions come first, so that the stages stand next to each other among the calls.
        for command in pipeline.stages:
            for substitution in command.substitutions:
                self._sequence(substitution, places)
        self._note(pipeline, places)
        stages = [self._stage(pipeline, index, places) for index in range(len(pipeline.stages))]
        if len(stages) > 1:
            return Ends(places, places)
        return Ends(stages[0].failed, stages[0].passed) if pipeline.negated else stages[0]

    def _note(self, pipeline: Pipeline, places: list[Place]) -> None:
        # What seems out of reach is still looked at, as if nothing had moved.
        folders = dict.fromkeys(place.folder for place in places or [self.start])
        known = [folder for folder in folders if folder]
        redirections = []
        for index, command in enumerate(pipeline.stages):
            call = _call_of(command, known, piped=index > 0)
            if call.program == "git":
                # The shell opens a redirection where it stands, wherever git then goes.
                if call.inputs or call.outputs:
                    redirections.append(call._replace(words=[], piped=False))
                moved = [_folder_of_git(command.values, folder) for folder in known]
                call = Call(call.words, [], [], call.piped, moved)
            self.calls.append(call)
        self.calls += redirections

    def _stage(self, pipeline: Pipeline, index: int, places: list[Place]) -> Ends:
        command = pipeline.stages[index]
        if command.kind != "simple":
            return self._compound(command, places)
        words = command.values
        if words[:1] in (["builtin"], ["command"]):
            words = words[1:]
        inner = inner_script(pipeline, index)
        if inner and self.scripts <= DEEPEST_SCRIPT:
            ends = self.script(inner.text, places if inner.is_local else [Place(None)])
            return ends if words[0] == "eval" else Ends(places, places)
        if command.program in self.functions:
            return self._call_function(self.functions[command.program], places)
        if command.program == "return":
            self.returned = merged(self.returned, places)
            return Ends([], []) if self.functions else Ends(places, places)
        self._note_script_file(words)
        return after(words, places)

    def _note_script_file(self, words: list[str]) -> None:
        """`bash deploy.sh` is also a call of deploy.sh."""
        call = Call(_unwrapped(words), [], [], False, [])
        if call.program in SHELLS and call.operands:
            self.calls.append(call._replace(words=_unwrapped(call.operands)))

    def _call_function(self, function: Command, places: list[Place]) -> Ends:
        self.expanded += function.end - function.start
        if self.expanded > _MOST_EXPANDED or self.depth > _DEEPEST:
            return Ends(places, places)
        outer, self.returned = self.returned, []
        ends = self._sequence(function.bodies[0].pipelines, places)
        returned, self.returned = self.returned, outer
        return _union(ends, Ends(returned, returned))

    def _compound(self, command: Command, places: list[Place]) -> Ends:
        if command.kind == "if":
            return self._if(command.bodies, places)
        if command.kind == "function":
            self._sequence(command.bodies[0].pipelines, places)
            self.functions[command.words[0].value] = command
            return Ends(places, [])
        if command.kind == "group":
            return self._sequence(command.bodies[0].pipelines, places)
        reached = places
        for body in command.bodies:
            start = places if command.kind == "case" else reached
            ends = self._sequence(body.pipelines, start, body.is_condition)
            reached = merged(reached, ends.either)
        return Ends(places, places) if command.kind == "subshell" else Ends(reached, reached)

    def _if(self, bodies: list[Body], places: list[Place]) -> Ends:
        ends = Ends([], [])
        chosen: list[Place] | None = None
        for body in bodies:
            if body.is_condition:
                chosen, places = self._sequence(body.pipelines, places, tested=True)
            elif chosen is None:
                return _union(ends, self._sequence(body.pipelines, places))
            else:
                ends = _union(ends, self._sequence(body.pipelines, chosen))
                chosen = None
        return _union(ends, Ends(places, []))


def _union(first: Ends, second: Ends) -> Ends:
    return Ends(merged(first.passed, second.passed), merged(first.failed, second.failed))


def _call_of(command: Command, folders: list[str], *, piped: bool) -> Call:
    words = _unwrapped(command.values) if command.kind in ("simple", "for") else []
    inputs = [each.target.value for each in command.redirects if each.operator in ("<", "<>")]
    outputs = [each.target.value for each in command.redirects if each.writes_file]
    return Call(words, inputs, outputs, piped, folders)


def _folder_of_git(words: list[str], folder: str) -> str:
    """`git -C x` works in x."""
    arguments = words[program_index(words) + 1 :]
    for option, value in zip(arguments[::2], arguments[1::2], strict=False):
        if option == "-C":
            folder = os.path.normpath(os.path.join(folder, value))
        elif option != "-c":
            break
    return folder


def _unwrapped(words: list[str]) -> list[str]:
    words = words[program_index(words) :]
    if not words:
        return []
    program = basename(words[0])
    first = 1
    while program == "git" and words[first : first + 1] in (["-C"], ["-c"]):
        first += 2
    return [program, *words[first:]]
