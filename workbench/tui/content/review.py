"""A round of review: its findings and reviewers as rows of a list, and what the reviewers did."""

from rich.text import Text

from workbench.errors import Refused
from workbench.git.repository import Repository
from workbench.progress import ReviewerProgress
from workbench.review.coverage import Gaps
from workbench.store import cache
from workbench.store.review_history import Round
from workbench.text import listed, squeeze
from workbench.tui.content.base import Paragraph, TextContent
from workbench.tui.content.pins import Pin
from workbench.tui.drawing import labelled, marked, spread, styled

_SYMBOLS = {"open": "●", "confirmed": "!", "unsubstantiated": "?", "fixed": "✓"}
_BLINDFOLD = "Reviewers get the plan, the diff and their lenses: never the gate or the claims."


def draw_pin_row(pin: Pin, width: int, is_wide: bool) -> list[Text]:
    finding = pin.finding
    head = (f"{_SYMBOLS.get(finding.status, '–')} {finding.severity:9}", pin.tone)
    claim = (squeeze(finding.claim), pin.claim_tone)
    aside = styled((_standing(pin), "quiet"))
    if not is_wide:
        return [spread(styled(head, claim), aside, width)]
    heading = spread(styled(head, (finding.place, "quiet")), aside, width)
    return [heading, *labelled("  ", claim, width)[:2]]


def _standing(pin: Pin) -> str:
    finding = pin.finding
    is_open = finding.status == "open"
    if pin.note:
        return "note" if is_open else "resolved"
    word = finding.axis if is_open else finding.status
    if finding.votes > 1:
        return f"{word} ×{finding.votes}"
    return word


def draw_reviewer(row: ReviewerProgress, width: int) -> Text:
    figures = f"{row.seconds:.0f} s"
    if row.tokens:
        figures += f" ${row.dollars:.2f}"
    activity = (f"  {row.activity}", "bad" if row.state == "failed" else "quiet")
    left = styled(marked(row.state), row.reviewer, activity)
    return spread(left, styled((figures, "quiet")), width)


def recorded_reviewers(round_: Round) -> list[ReviewerProgress]:
    rows = {}
    readers = {}
    for seat in round_.opened.seats:
        rows[seat.name] = ReviewerProgress(seat.name, "waiting", "did not finish")
        readers[seat.name] = seat.reviewer if seat.is_model else "lint and lessons, no model"
    # Not every report is a seat's: a second opinion on a finding has one too.
    for name, report in round_.reports.items():
        rows[name] = ReviewerProgress(
            name,
            state="failed" if report.error else "done",
            activity=report.error or readers.get(name, ""),
            seconds=report.seconds,
            tokens=report.usage.tokens,
            dollars=report.usage.dollars,
        )
    return list(rows.values())


def what_was_tried(round_: Round | None, gaps: Gaps) -> TextContent:
    lines: list[Paragraph] = []
    if gaps.criteria:
        lines.append([("! ", "warn"), f"Criteria with no code: {listed(gaps.criteria, 20)}."])
    if gaps.files:
        lines.append([("! ", "warn"), f"Code with no criterion: {listed(gaps.files, 20)}."])
    if round_:
        for name, report in round_.reports.items():
            lines.append((name, "heading"))
            if report.error:
                lines.append((report.error, "bad"))
            lines += [[(f"{probe.lens:14} ", "quiet"), probe.probe] for probe in report.probes]
    return TextContent("What was tried", lines, empty=_BLINDFOLD)


def load_transcript(repo: Repository, round_: Round, seat: str) -> TextContent:
    turns = cache.load(repo, "transcripts", f"{round_.opened.round} {seat}", list[tuple[str, str]])
    if not turns:
        raise Refused(f"There is no transcript of {seat} on this machine.")
    lines: list[Paragraph] = []
    sections = []
    for role, text in turns:
        sections.append(len(lines))
        lines += [(f"── {role}", "heading"), *text.split("\n"), ""]
    content = TextContent(f"All that {seat} saw and said", lines)
    content.sections = sections
    return content
