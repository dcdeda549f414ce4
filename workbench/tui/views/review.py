"""Findings and notes in one list, beside the lines that they cite; and the reviewers."""

import sys
from functools import partial

from rich.text import Text

from workbench.errors import Refused
from workbench.progress import ReviewerProgress
from workbench.store import cache
from workbench.store.review_history import Round
from workbench.text import listed, squeeze
from workbench.tui.annotating import give_status
from workbench.tui.changes import Changes
from workbench.tui.content.base import ListSheet, Paragraph, Place, Sheet, TextSheet
from workbench.tui.content.diff import DiffSheet
from workbench.tui.content.pins import Pin, PinnedSheet
from workbench.tui.content.plan import PlanSheet
from workbench.tui.dialogs import Confirm, Reader
from workbench.tui.drawing import ink, labelled, marked, spread
from workbench.tui.review_dialog import choose_review
from workbench.tui.views.annotated import AnnotatedView

_SYMBOLS = {"open": "●", "confirmed": "!", "unsubstantiated": "?", "fixed": "✓"}


def _draw_pin(pin: Pin, width: int, wide: bool) -> Text | list[Text]:
    finding = pin.finding
    head = (f"{_SYMBOLS.get(finding.status, '–')} {finding.severity:9}", pin.tone)
    claim = (squeeze(finding.claim), "" if pin.counts else "quiet")
    kind = "note" if pin.note else finding.axis
    state = kind if finding.status == "open" else "resolved" if pin.note else finding.status
    aside = ink((state + f" ×{finding.votes}" * (finding.votes > 1), "quiet"))
    if wide:
        heading = spread(ink(head, (finding.place, "quiet")), aside, width)
        return [heading, *labelled("  ", claim, width)[:2]]
    return spread(ink(head, claim), aside, width)


def _draw_reviewer(each: ReviewerProgress, width: int) -> Text:
    figures = f"{each.seconds:.0f} s" + f" ${each.dollars:.2f}" * bool(each.tokens)
    activity = (f"  {each.activity}", "bad" if each.state == "failed" else "quiet")
    return spread(ink(marked(each.state), each.reviewer, activity), ink((figures, "quiet")), width)


def _recorded(done: Round) -> list[ReviewerProgress]:
    models = {seat.name: seat.reviewer for seat in done.opened.seats}
    rows = {name: ReviewerProgress(name, "waiting", "did not finish") for name in models}
    for name, report in done.reports.items():
        activity = report.error or models.get(name, "").replace(
            "rules", "lint and lessons, no model"
        )
        rows[name] = ReviewerProgress(
            name,
            "failed" if report.error else "done",
            activity,
            report.seconds,
            report.usage.tokens,
            report.usage.dollars,
        )
    return list(rows.values())


class ReviewView(AnnotatedView):
    hints = ("run", "confirm", "resolve", "comment", "copy", "filter", "lesson", "other_pane")
    focus = "side"
    side: ListSheet[Pin]
    lower: ListSheet[ReviewerProgress]
    _filter = ""
    _changes: Changes | None = None

    def build(self) -> None:
        scene, words = self.scene, self._filter.lower().split()
        pins = [pin for pin in scene.pins if all(word in self._haystack(pin) for word in words)]
        key = self.screen.shell.keymap.key_for
        empty = (
            "Nothing was found."
            if scene.round and scene.round.completed
            else f"None yet. {key('run')} sends the reviewers."
        )
        title = f"Findings and notes{f' with “{self._filter}”' * bool(words)}"
        sheet = ListSheet(
            title,
            pins,
            lambda pin, width: _draw_pin(pin, width, self.screen.is_wide),
            lambda pin: pin.finding.id,
            "No match." if words else empty,
        )
        self.side = sheet.following(self.side) if self.side else sheet
        self._list_reviewers()
        self._files: dict[str, PinnedSheet] = {}
        self._show_cited(keep=self.focus == "main")

    @staticmethod
    def _haystack(pin: Pin) -> str:
        each = pin.finding
        return " ".join(
            [each.severity, each.status, each.axis, each.path, *each.wordings, *pin.remarks]
        ).lower()

    def _list_reviewers(self) -> None:
        running, done = self.desk.running.get(self.name), self.scene.round
        rows = list(running.reviewers.values()) if running else _recorded(done) if done else []
        title = f"Reviewers of round {done.number}" if done and not running else "Reviewers"
        sheet = ListSheet(title, rows, _draw_reviewer, lambda each: each.reviewer)
        self.lower = sheet.following(self.lower) if self.lower else sheet

    def _show_cited(self, keep: bool = False) -> None:
        if (pin := self.side.current) is None:
            self.main = self._summary()
        elif (sheet := self._sheet_of(pin.finding.path)) is None:
            quote: list[Paragraph] = ["", (pin.finding.quote, "code")]
            self.main = TextSheet(
                pin.finding.place, [*pin.draw(self.screen.main.size.width - 2 or 60), *quote]
            )
        else:
            sheet.go_to_pin(pin.finding.id)
            self.main = sheet.following(self.main) if keep else sheet

    def _sheet_of(self, path: str) -> PinnedSheet | None:
        scene, syntax = self.scene, self.screen.shell.syntax
        work = scene.work
        if path == work.plan.path:
            return PlanSheet(path, work.plan.document, syntax, scene.pins)
        if path not in self._files:
            self.desk.later(partial(self._load, path), partial(self._loaded, self._files, path))
        sheet = self._files.get(path)
        return sheet if sheet and len(sheet) > 2 else None

    def _load(self, path: str) -> PinnedSheet:
        work = self.scene.work
        between = (work.change.base_tree, work.change.tree)
        if self._changes is None or self._changes.between != between:
            self._changes = Changes(work.repo, *between)
        lines = self._changes.lines(path, sys.maxsize)
        return DiffSheet(path, lines, self.screen.shell.syntax, self.scene.pins)

    def _loaded(self, files: dict[str, PinnedSheet], path: str, sheet: PinnedSheet) -> None:
        files[path] = sheet
        if files is self._files and self.side.current and self.side.current.finding.path == path:
            self._show_cited()
            self.rearrange()

    def _summary(self) -> Sheet:
        done, gaps = self.scene.round, self.scene.gaps
        lines: list[Paragraph] = []
        for label, names in (
            ("Criteria with no code", gaps.criteria),
            ("Code with no criterion", gaps.files),
        ):
            lines += [[("! ", "warn"), f"{label}: {listed(names, 20)}."]] if names else []
        for name, report in done.reports.items() if done else ():
            lines += [(name, "heading"), *([(report.error, "bad")] if report.error else [])]
            lines += [[(f"{probe.lens:14} ", "quiet"), probe.probe] for probe in report.probes]
        blind = "Reviewers get the plan, the diff and their lenses: never the gate or the claims."
        return TextSheet("What was tried", lines, blind)

    def text_at(self, place: Place) -> str:
        if place.path == self.screen.path:
            return self.scene.work.plan.source
        return self._changes.text_at(place) if self._changes else ""

    @property
    def pin(self) -> Pin:
        if self.focus == "main" or self.side.current is None:
            return super().pin
        return self.side.current

    def cursor_moved(self) -> None:
        if self.focus == "lower":
            self.main = self._summary()
        elif self.focus == "side":
            self._show_cited()
        self.screen.main.show(self.main)

    def step_advanced(self) -> None:
        before = len(self.lower)
        self._list_reviewers()
        if len(self.lower) == before:
            self.screen.lower.show(self.lower)
        else:
            self.rearrange()

    def select(self, name: str) -> None:
        self._filter, self.focus = "", "side"
        self.build()
        self.side.go_to(
            next((n for n, pin in enumerate(self.side.items) if pin.finding.id == name), 0)
        )
        self.rebuild()

    def do_other_pane(self) -> None:
        self.screen.do_other_pane()
        if self.focus != "main":
            self.cursor_moved()

    def do_run(self) -> None:
        choose_review(self.screen)

    def do_confirm(self) -> None:
        give_status(self.screen, self.pin, "confirmed")

    def do_lesson(self) -> None:
        from workbench.authoring.lesson_drafts import (
            Draft,
            draft_lesson,
            propose_lesson,
            save_lesson,
        )

        def offer(draft: Draft) -> None:
            def keep(on_branch: bool) -> None:
                write = propose_lesson if on_branch else save_lesson
                self.desk.read(
                    partial(write, draft=draft), lambda to: self.screen.tell(f"Wrote {to}.")
                )

            details: list[Paragraph] = [(draft.trial, "strong"), "", *draft.text.split("\n")]
            question = "Put it on a branch for a pull request? With no, it is saved here"
            self.screen.shell.open_dialog(Confirm(question, details), keep)

        self.desk.read(partial(draft_lesson, name=self.pin.finding.id), offer)

    def do_filter(self) -> None:
        def apply(text: str) -> None:
            self._filter = text.strip()
            self.rebuild()

        self.screen.shell.ask("Filter by words: critical, open, note, a path…", apply, self._filter)

    def do_open(self) -> None:
        if self.focus != "lower":
            self.screen.activate(self.screen.main)
        elif self.scene.round and self.lower.current:
            key, name = (
                f"{self.scene.round.opened.round} {self.lower.current.reviewer}",
                self.lower.current.reviewer,
            )
            self.desk.later(
                partial(self._transcript, key, name),
                lambda sheet: self.screen.shell.open_dialog(Reader(sheet)),
            )

    def _transcript(self, key: str, name: str) -> Sheet:
        if not (turns := cache.load(self.screen.repo, "transcripts", key, list[tuple[str, str]])):
            raise Refused(f"There is no transcript of {name} on this machine.")
        lines: list[Paragraph] = []
        sections = []
        for role, text in turns:
            sections.append(len(lines))
            lines += [(f"── {role}", "heading"), *text.split("\n"), ""]
        sheet = TextSheet(f"All that {name} saw and said", lines)
        sheet.sections = sections
        return sheet
