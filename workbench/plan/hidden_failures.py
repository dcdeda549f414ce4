"""Places where a command throws away an exit status: `| tail`, `|| true`, `; echo $?`."""

import re
from typing import NamedTuple

from msgspec import Struct

from workbench.plan.exit_statuses import (
    always_fails,
    always_succeeds,
    cannot_fail,
    is_chore,
    is_question,
    is_relay,
    is_test_runner,
)
from workbench.plan.expect import Expect
from workbench.shell.parse import parse
from workbench.shell.programs import DEEPEST_SCRIPT, InnerScript, inner_script
from workbench.shell.syntax import Command, Pipeline, Unparsed
from workbench.shell.watch import Span

_BROKEN_PIPE = 141
# Text with none of these is one command, or a chain of `&&`, however it would be parsed.
_MAY_MASK = re.compile(r"[|;\n`]|\$[(']|<\(|(?<![&<>])&(?![&>])")
_DECLARATIONS = {"local", "export", "declare", "typeset", "readonly"}


class Mask(Struct):
    spans: list[Span]
    """The parts of the command whose status is lost."""
    by: str
    question: bool
    """Exit 1 is this command's way of saying "no", as with grep."""
    incidental: bool
    """A question or a chore on the way to the real check."""
    echo: str = ""

    def excuses(self, status: int, expect: Expect) -> bool:
        """Whether the author plainly meant this status to be let through."""
        if status == _BROKEN_PIPE:
            return True
        if self.question:
            return status == 1 and (self.incidental or expect.reads_output)
        if self.incidental or not (self.echo and (expect.text or expect.pattern)):
            return self.incidental
        # The Expect names what is echoed on failure, and would not be met by a success.
        on_success = self.echo.replace("$?", "0") if self.by.startswith(";") else ""
        on_failure = self.echo.replace("$?", str(status))
        return expect.find_in(on_failure) is not None and expect.find_in(on_success) is None


class Unwatchable(Struct):
    """The command may lose a status where no run could see it."""

    reason: str
    remedy: str = "Move it to a script, and run that"


def find_masks(command: str) -> list[Mask] | Unwatchable:
    """Outer masks come before those inside them."""
    finder = _Finder(command)
    try:
        finder.script(_Scope(command))
    except RecursionError:
        return Unwatchable("it is nested too deeply")
    return finder.unwatchable or finder.masks


class _Scope(NamedTuple):
    text: str
    within: tuple[InnerScript, ...] = ()
    followed: bool = False
    """Real work comes after this, in a list around it."""
    in_function: bool = False

    def span(self, start: int, end: int, *, forked: bool) -> Span:
        return Span(start, end, forked, self.within)


class _Finder:
    def __init__(self, command: str) -> None:
        self.command = command
        self.masks: list[Mask] = []
        self.unwatchable: Unwatchable | None = None
        self.functions: set[str] = set()
        self.succeeding: set[str] = set()
        self.relaying: set[str] = set()
        self.testing: set[str] = set()

    def script(self, scope: _Scope) -> None:
        if not _MAY_MASK.search(scope.text):
            return
        script = parse(scope.text)
        if isinstance(script, Unparsed):
            self.unwatchable = Unwatchable(script.reason)
        elif len(scope.within) > DEEPEST_SCRIPT:
            self.unwatchable = Unwatchable("it is nested too deeply")
        else:
            self._sequence(script.pipelines, scope)

    def _sequence(
        self, pipelines: list[Pipeline], scope: _Scope, *, tested: bool = False, loop: bool = False
    ) -> None:
        self._learn_functions(pipelines)
        real = [index for index, each in enumerate(pipelines) if self._is_real(each)]
        last_real = real[-1] if real else -1
        first = 0
        for index, pipeline in enumerate(pipelines):
            if pipeline.then == "&&" or tested:
                continue
            here = scope._replace(followed=scope.followed or index < last_real)
            chain, rest = pipelines[first : index + 1], pipelines[index + 1 :]
            first = index + 1
            if pipeline.then == "&":
                self._job(chain, rest, scope)
            elif rest:
                self._chain(chain, rest[0], here, is_last=index >= last_real)
            elif loop and not _retries(pipelines):
                self._lose(chain, "a loop", scope._replace(followed=True))
        for index, pipeline in enumerate(pipelines):
            followed = scope.followed or tested or index < last_real
            if pipeline.stages[0].kind == "function" and real:
                # A function's body runs where it is called, which may be the very end.
                followed = followed and not self._calls_function(pipelines[last_real], scope)
            self._pipeline(pipeline, scope._replace(followed=followed))

    def _learn_functions(self, pipelines: list[Pipeline]) -> None:
        for command in (pipeline.stages[0] for pipeline in pipelines):
            if command.kind == "function":
                name, body = command.words[0].value, command.bodies[0].pipelines[0].stages[0]
                self.functions.add(name)
                self.succeeding.discard(name)
                if cannot_fail(body, self.succeeding):
                    self.succeeding.add(name)
                if is_relay(body, self.relaying):
                    self.relaying.add(name)
                if is_test_runner(body, self.testing):
                    self.testing.add(name)

    def _calls_function(self, pipeline: Pipeline, scope: _Scope) -> bool:
        words = re.findall(r"[\w.:-]+", scope.text[pipeline.start : pipeline.end])
        return not self.functions.isdisjoint(words)

    def _is_real(self, pipeline: Pipeline) -> bool:
        """Whether it may be what the check is about, and not only a report or a note."""
        first = pipeline.stages[0]
        if first.only_assigns or first.values == ["wait"]:
            return False
        return not always_succeeds(pipeline, self.succeeding)

    def _may_fail(self, pipeline: Pipeline) -> bool:
        first = pipeline.stages[0]
        return self._is_real(pipeline) or (first.only_assigns and bool(first.substitutions))

    def _does_work(self, pipelines: list[Pipeline]) -> bool:
        return any(self._may_fail(each) and each.stages[0].program != "sleep" for each in pipelines)

    def _chain(
        self, chain: list[Pipeline], following: Pipeline, scope: _Scope, *, is_last: bool
    ) -> None:
        operator = chain[-1].then
        text = scope.text[following.start : following.end]
        succeeds = always_succeeds(following, self.succeeding)
        if len(chain) > 1 and always_fails(chain[-1]):
            # In `grep bad && exit 1 || true`, it is grep's failure that is wanted.
            chain = chain[:-2]
        if operator == "||" and following.stages[0].only_assigns:
            is_lost = is_last
        elif operator == "||":
            is_lost = succeeds and (following.then != "&&" or is_last)
        else:
            is_lost = is_last or (succeeds and "$?" in text)
        if is_lost:
            echo = " ".join(following.stages[0].values[1:])
            self._lose(chain, f"{operator} {text}", scope, echo)

    def _lose(self, chain: list[Pipeline], by: str, scope: _Scope, echo: str = "") -> None:
        hidden = list(filter(self._may_fail, chain))
        spans = []
        for pipeline in hidden:
            if "PIPESTATUS" in by and len(pipeline.stages) > 1 and not pipeline.negated:
                # Anything run after the pipeline would overwrite PIPESTATUS.
                spans.append(scope.span(pipeline.stages[-1].start, pipeline.end, forked=True))
            else:
                spans.append(scope.span(pipeline.start, pipeline.end, forked=False))
        self._add([pipeline.stages[-1] for pipeline in hidden], spans, by, scope, echo)

    def _job(self, chain: list[Pipeline], rest: list[Pipeline], scope: _Scope) -> None:
        """A job that real work follows is a server or the like, and its status does not count."""
        foreground = [pipeline for pipeline in rest if pipeline.then != "&"]
        if scope.followed or self._does_work(foreground) or not self._does_work(chain):
            return
        if any(pipeline.stages[0].program == "wait" for pipeline in foreground):
            span = scope.span(chain[0].start, chain[-1].end, forked=True)
            self._add([pipeline.stages[-1] for pipeline in chain], [span], "& wait", scope)
        elif not scope.in_function:
            self.unwatchable = Unwatchable("nothing waits for its `&` job", "Add `wait $!`")

    def _pipeline(self, pipeline: Pipeline, scope: _Scope) -> None:
        *writers, reader = pipeline.stages
        relayed = is_relay(reader, self.relaying) or cannot_fail(reader, self.succeeding)
        if writers and not pipeline.negated and pipeline.then != "&":
            self._pipe(writers, f"| {reader.program or '...'}", scope, relayed=relayed)
        for index, command in enumerate(pipeline.stages):
            self._substitutions(command, scope, is_shown=relayed or not writers)
            for body in command.bodies:
                inside = scope._replace(in_function=scope.in_function or command.kind == "function")
                loop = command.kind in ("for", "while")
                self._sequence(body.pipelines, inside, tested=body.is_condition, loop=loop)
            if command.program == "trap" and any("exit 0" in value for value in command.values):
                self.unwatchable = Unwatchable("its trap sets the exit code", "Remove `exit 0`")
            inner = inner_script(pipeline, index)
            if inner:
                self._inner_script(inner, scope)

    def _pipe(self, writers: list[Command], by: str, scope: _Scope, *, relayed: bool) -> None:
        sources = [stage for stage in writers if not is_relay(stage, self.relaying)]
        last_source = sources[-1] if sources else writers[0]
        for writer in writers:
            if relayed and writer is last_source:
                span = scope.span(writer.start, writer.end, forked=True)
                self._add([writer], [span], by, scope)
            else:
                self._watch_if_runner(writer, by, scope)

    def _watch_if_runner(self, command: Command, by: str, scope: _Scope) -> None:
        """Whatever is asked of its output: "1 failed, 3 passed" holds "passed" too."""
        if is_test_runner(command, self.testing):
            span = scope.span(command.start, command.end, forked=True)
            self._add([command], [span._replace(runs_to_end=True)], by, scope)

    def _substitutions(self, command: Command, scope: _Scope, *, is_shown: bool) -> None:
        # `test "$(a)" = b` asks about the output, as `a | grep b` does.
        if is_question(command):
            asked = [each for pipelines in command.substitutions for each in pipelines]
            for pipeline in asked:
                if not pipeline.negated:
                    self._watch_if_runner(pipeline.stages[0], f"{command.program} $(...)", scope)
            return
        only_passes_on = cannot_fail(command) or is_relay(command)
        drops_status = command.program in _DECLARATIONS or (only_passes_on and is_shown)
        substitutions = command.substitutions
        for pipelines in substitutions:
            overwritten = command.only_assigns and pipelines is not substitutions[-1]
            # `$(<file)` is special to bash, and would print nothing if it were wrapped.
            hidden = [each.stages[-1] for each in pipelines if self._may_fail(each)]
            if (drops_status or overwritten) and any(map(_runs_something, hidden)):
                span = scope.span(pipelines[0].start, pipelines[-1].end, forked=True)
                self._add(hidden, [span], f"{command.program} $(...)".strip(), scope)
            self._sequence(pipelines, scope)

    def _inner_script(self, inner: InnerScript, scope: _Scope) -> None:
        variable = re.fullmatch(r"\$\{?(\w+)\}?", inner.text)
        if variable:
            assigned = re.search(rf"""\b{variable[1]}=(\$?'[^']*'|"[^"]*")""", self.command)
            if assigned and _MAY_MASK.search(assigned[1]):
                self.unwatchable = Unwatchable(f"it runs the text of {inner.text}")
        known = len(self.masks)
        self.script(scope._replace(text=inner.text, within=(*scope.within, inner)))
        if not inner.is_local:
            hiding = [mask for mask in self.masks[known:] if not mask.incidental]
            del self.masks[known:]
            if hiding:
                reason = f"`{hiding[0].by}` is in a shell that another program starts"
                self.unwatchable = Unwatchable(reason)

    def _add(
        self, hidden: list[Command], spans: list[Span], by: str, scope: _Scope, echo: str = ""
    ) -> None:
        if not hidden:
            return
        hidden = list(map(_deciding, hidden))
        question = all(map(is_question, hidden))
        chore = all(map(is_chore, hidden))
        incidental = (question and scope.followed) or (
            chore and (scope.followed or scope.in_function)
        )
        self.masks.append(Mask(spans, by, question, incidental, echo))


def _deciding(command: Command) -> Command:
    """The status of `x=$(grep a b)` is grep's."""
    while command.only_assigns and command.substitutions and command.substitutions[-1]:
        command = command.substitutions[-1][-1].stages[-1]
    return command


def _runs_something(command: Command) -> bool:
    return bool(command.words or command.assignments or command.bodies)


def _retries(body: list[Pipeline]) -> bool:
    """Only a retry loop may fail on the way. `test || continue` merely passes an item over."""
    for before, step in zip([None, *body], body, strict=False):
        program = step.stages[0].program
        passes_over = before is not None and is_question(before.stages[-1])
        if program == "break" or (program == "continue" and not passes_over):
            return True
    return False
