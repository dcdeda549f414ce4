"""The figures as lines of text with small charts, for the command line and the screen alike."""

from collections.abc import Iterator

from workbench.judge.agreement import Agreement, Figures, share, wilson
from workbench.judge.reviewers import ReviewerScores
from workbench.judge.trust import PASS_MARK
from workbench.marks import Line, Piece
from workbench.text import counted, percent

_BAR_WIDTH = 20


def headline(name: str, found: Figures) -> Line:
    trust = ("✓ trusted", "good") if found.trusted else ("· not trusted", "warn")
    return [(name, "strong"), "  ", trust, (f": {found.why}", "quiet")]


def agreement_chart(found: Figures) -> Line:
    return _chart("agrees, decided", found.decided_correct, found.decided_labelled)


def judge_report(name: str, found: Figures) -> Iterator[Line]:
    yield headline(name, found)
    yield _counts(found)
    evidence = f"{found.likelihood_ratio:,.1f} to 1"
    yield [_caption("evidence"), evidence, (f", where {PASS_MARK} passes", "quiet")]
    yield agreement_chart(found)
    yield _chart("agrees, a first", found.a_first.correct, found.labelled)
    yield _chart("agrees, b first", found.b_first.correct, found.labelled)
    for band in found.by_confidence:
        yield _chart(f"sure {band.confidence}", band.correct, band.labelled)
    yield _chart("consistent", found.consistent, found.pairs)
    yield _chart("decided", found.decided, found.pairs)
    lean = f"always first {found.always_first:,}, always second {found.always_second:,}"
    yield [_caption("position"), lean]
    if found.position_bias:
        yield [(f"{'':19}! position-biased towards the {found.position_bias}", "bad")]
    if found.labelled:
        yield [("  person→judge      a→a a→b a→?  b→a b→b b→?  kappa precision recall", "quiet")]
        yield _confusion_row("a first", found.a_first)
        yield _confusion_row("b first", found.b_first)


def reviewer_report(scores: ReviewerScores) -> Iterator[Line]:
    for title, group in (("model", scores.models), ("lens", scores.lenses)):
        if not group:
            continue
        yield [(f"Findings that people confirmed, by {title}", "strong")]
        width = max(map(len, group))
        for name, score in group.items():
            yield _chart(
                name.ljust(width), score.confirmed, score.triaged, f" of {score.found:,} found"
            )


def _caption(text: str) -> Piece:
    return (f"  {text:16} ", "quiet")


def _chart(caption: str, hits: int, total: int, aside: str = "") -> Line:
    """A bar that is solid up to the low end of the 95% interval, and shaded to its high end."""
    low, high = wilson(hits, total) or (0, 0)
    solid_end = round(low * _BAR_WIDTH)
    shaded_end = round(high * _BAR_WIDTH)
    span = f" ({low:.0%}–{high:.0%})" if total else ""
    return [
        _caption(caption),
        ("█" * solid_end + "▒" * (shaded_end - solid_end), "code"),
        ("·" * (_BAR_WIDTH - shaded_end), "quiet"),
        f" {percent(share(hits, total)):>4}",
        (f"{span:11}  {hits:,}/{total:,}{aside}", "quiet"),
    ]


def _counts(found: Figures) -> Line:
    counts = [counted(found.pairs, "pair"), f"{found.labelled:,} labelled"]
    if found.ties:
        counts.append(counted(found.ties, "tie"))
    if found.missing:
        counts.append(f"{found.missing:,} with a reply missing")
    if found.informed:
        counts.append(f"{found.informed:,} relabelled after the reveal")
    return [(f"  {', '.join(counts)}", "quiet")]


def _confusion_row(caption: str, agreement: Agreement) -> Line:
    rows = agreement.confusion.values()
    cells = " ".join(f" {row['a']:3} {row['b']:3} {row['missing']:3}" for row in rows)
    kappa = "–" if agreement.kappa is None else f"{agreement.kappa:.2f}"
    shares = f"{percent(agreement.precision):>10}{percent(agreement.recall):>7}"
    return [_caption(caption), f"{cells}{kappa:>7}{shares}"]
