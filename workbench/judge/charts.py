"""The figures as lines of text with small charts, for the command line and the screen alike."""

from collections.abc import Iterator

from workbench.judge.agreement import Agreement, Figures, wilson
from workbench.judge.reviewers import Standings
from workbench.judge.trust import PASS_MARK
from workbench.marks import Line
from workbench.text import counted, percent

_WIDTH = 20


def _chart(label: str, hits: int, total: int, aside: str = "") -> Line:
    """A bar that is solid up to the low end of the 95% interval, and shaded to its high end."""
    low, high = wilson(hits, total) or (0, 0)
    solid, shaded = round(low * _WIDTH), round(high * _WIDTH)
    span = f" ({low:.0%}–{high:.0%})" if total else ""
    return [
        (f"  {label:16} ", "quiet"),
        ("█" * solid + "▒" * (shaded - solid), "code"),
        ("·" * (_WIDTH - shaded), "quiet"),
        f" {percent(hits / total if total else None):>4}",
        (f"{span:11}  {hits:,}/{total:,}{aside}", "quiet"),
    ]


def headline(name: str, found: Figures) -> Line:
    verdict = ("✓ trusted", "good") if found.trusted else ("· not trusted", "warn")
    return [(name, "strong"), "  ", verdict, (f": {found.why}", "quiet")]


def agreement_chart(found: Figures) -> Line:
    return _chart("agrees, decided", found.decided_correct, found.decided_labelled)


def judge_report(name: str, found: Figures) -> Iterator[Line]:
    yield headline(name, found)
    counts = [counted(found.pairs, "pair"), f"{found.labelled:,} labelled"]
    counts += [counted(found.ties, "tie")] * bool(found.ties)
    counts += [f"{found.missing:,} with a reply missing"] * bool(found.missing)
    counts += [f"{found.informed:,} relabelled after the reveal"] * bool(found.informed)
    yield [(f"  {', '.join(counts)}", "quiet")]
    evidence = f"{found.likelihood_ratio:,.1f} to 1"
    yield [(f"  {'evidence':16} ", "quiet"), evidence, (f", where {PASS_MARK} passes", "quiet")]
    yield agreement_chart(found)
    yield _chart("agrees, a first", found.a_first.correct, found.labelled)
    yield _chart("agrees, b first", found.b_first.correct, found.labelled)
    for band in found.by_confidence:
        yield _chart(f"sure {band.confidence}", band.correct, band.labelled)
    yield _chart("consistent", found.consistent, found.pairs)
    yield _chart("decided", found.decided, found.pairs)
    lean = f"always first {found.always_first:,}, always second {found.always_second:,}"
    yield [(f"  {'position':16} ", "quiet"), lean]
    if found.position_bias:
        yield [(f"{'':19}! position-biased towards the {found.position_bias}", "bad")]
    if found.labelled:
        yield [("  person→judge      a→a a→b a→?  b→a b→b b→?  kappa precision recall", "quiet")]
        yield _order("a first", found.a_first)
        yield _order("b first", found.b_first)


def _order(label: str, found: Agreement) -> Line:
    kappa = "–" if found.kappa is None else f"{found.kappa:.2f}"
    cells = " ".join("".join(f" {n:3}" for n in row.values()) for row in found.confusion.values())
    shares = f"{percent(found.precision):>10}{percent(found.recall):>7}"
    return [(f"  {label:16} ", "quiet"), f"{cells}{kappa:>7}{shares}"]


def reviewer_report(standings: Standings) -> Iterator[Line]:
    for title, group in (("model", standings.models), ("lens", standings.lenses)):
        if group:
            yield [(f"Findings that people confirmed, by {title}", "strong")]
        width = max(map(len, group), default=0)
        for name, each in group.items():
            triaged = each.confirmed + each.dismissed
            yield _chart(name.ljust(width), each.confirmed, triaged, f" of {each.found:,} found")
