"""A comparison as text and as HTML. Every sentence in it is the core's."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from ulpscope._plot import error_plot
from ulpscope._records import describe
from ulpscope.results import ObservedComparison, PlanComparison

if TYPE_CHECKING:
    from ulpscope.reports import PlanReport, Report

HEADINGS = ("plan", "verdict", "error")
# Of one run, as the core estimates it. Measuring the nodes takes five times that.
MOST_SECONDS_UNASKED = 0.1


def most_telling(report: Report) -> PlanReport:
    """The first plan with a cause, or else the one with the largest error."""
    worst = max(report.plans, key=lambda plan: plan.relative_error)
    return next((plan for plan in report.plans if plan.cause), worst)


def findings(plan: PlanReport) -> list[str]:
    lines = [plan.hidden_damage] if plan.hidden_damage else []
    if cause := plan.cause:
        lines.append(cause.message)
        if cause.place and cause.place.code:
            lines.append(f"{cause.place.source}: {cause.place.code}")
        if cause.story:
            lines += [cause.story.message, cause.story.remedy]
    return lines + [warning.message for warning in plan.warnings_beside_cause]


def _paragraphs(report: Report) -> list[tuple[str, list[str]]]:
    """Each column of which there is something to say, by its title."""
    said = [(plan.title, findings(plan)) for plan in report.plans]
    if observed := report.observed:
        said.append(("observed", [*filter(None, [observed.message, observed.hidden_damage])]))
    return [(title, lines) for title, lines in said if lines]


def _cells(title: str, column: PlanComparison | ObservedComparison) -> tuple[str, ...]:
    return title, column.verdict_text, f"{column.relative_error:.1e}"


def _table(report: Report) -> list[tuple[str, ...]]:
    """The headings come first. A column with nothing in it is left out."""
    rows = [_cells(plan.title, plan) for plan in report.plans]
    distances = [""] * len(rows)
    if report.observed:
        rows.append(_cells("observed", report.observed))
        distances = [*(f"{each:.1e}" for each in report.observed.distances), ""]
    columns = [*zip(HEADINGS, *rows, strict=True), ("from observed", *distances)]
    return list(zip(*(column for column in columns if any(column[1:])), strict=True))


def _plan_lines(plan: PlanReport) -> list[str]:
    is_told = plan.damage.message in (plan.hidden_damage or "")
    damage = [plan.damage.message] if plan.finite and not is_told else []
    return [f"{plan.title}: {plan.verdict_text}", *damage, *findings(plan)]


def plan_text(plan: PlanReport) -> str:
    return "\n  ".join(_plan_lines(plan))


def report_text(report: Report) -> str:
    rows = _table(report)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    found = ["\n  ".join([title, *lines]) for title, lines in _paragraphs(report)]
    return "\n\n".join([*_remarks(report), "\n".join(table), *found])


def _remarks(report: Report) -> list[str]:
    return [describe(each) for each in report.diagnostics if each.severity != "note"]


def _sentence(text: str) -> str:
    """Names stand in backticks. MathJax would take two dollar signs for a formula."""
    parts = escape(text).replace("$", "<span>$</span>").split("`")
    return "".join(f"<code>{part}</code>" if i % 2 else part for i, part in enumerate(parts))


def _row(tag: str, cells: tuple[str, ...]) -> str:
    style = "text-align:left;padding-right:1em"
    inside = (f'<{tag} style="{style}">{_sentence(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(inside)}</tr>"


def _paragraph(title: str, lines: list[str]) -> str:
    return f"<p><b>{escape(title)}</b>{''.join(f'<br>{_sentence(line)}' for line in lines)}</p>"


def _plot_of(plan: PlanReport) -> str:
    """Of the nodes that a finding measured, if one did."""
    measured = plan.measured
    if measured is None or measured.sample is None:
        return error_plot(plan.nodes, plan.cause, plan.title)
    return error_plot(measured.nodes, plan.cause, f"{plan.title}, sample {measured.sample}")


def _plot_at_hand(report: Report) -> str:
    """To show a report must not take as long again as it took to make."""
    measured = (plan for plan in report.plans if plan.cause and plan.measured)
    plan = next(measured, most_telling(report))
    if plan.measured or plan._subject.preview["effort"]["seconds"] <= MOST_SECONDS_UNASKED:
        return _plot_of(plan)
    place = next(place for place, each in enumerate(report.plans) if each is plan)
    return f"<p>Show <code>.plans[{place}]</code> to measure each node's error and plot it.</p>"


def plan_html(plan: PlanReport) -> str:
    heading, *lines = _plan_lines(plan)
    return f"<div>{_paragraph(heading, lines)}{_plot_of(plan)}</div>"


def report_html(report: Report) -> str:
    headings, *rows = _table(report)
    body = "".join(_row("td", row) for row in rows)
    parts = [f"<pre>{escape(remark)}</pre>" for remark in _remarks(report)]
    parts.append(f"<table><thead>{_row('th', headings)}</thead><tbody>{body}</tbody></table>")
    parts += [_paragraph(title, lines) for title, lines in _paragraphs(report)]
    return f"<div>{''.join(parts)}{_plot_at_hand(report)}</div>"
