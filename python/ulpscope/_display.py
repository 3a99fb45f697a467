"""A comparison as text and as HTML. Every sentence in it is the core's."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from ulpscope._plot import error_plot
from ulpscope._records import describe

if TYPE_CHECKING:
    from ulpscope.reports import PlanReport, Report

HEADINGS = ("plan", "verdict", "error", "limit", "worst")


def most_telling(report: Report) -> PlanReport:
    """The first plan with a cause, or else the one with the largest error."""
    worst = max(report.plans, key=lambda plan: plan.relative_error)
    return next((plan for plan in report.plans if plan.cause), worst)


def findings(plan: PlanReport) -> list[str]:
    cause = plan.cause
    if cause is None:
        return [warning.message for warning in plan.warnings]
    lines = [cause.message]
    if cause.place and cause.place.code:
        lines.append(f"{cause.place.source}: {cause.place.code}")
    if cause.story:
        lines += [cause.story.message, cause.story.remedy]
    return lines + [each.message for each in plan.warnings if each.node != cause.name]


def _cells(plan: PlanReport) -> tuple[str, ...]:
    worst = plan.damage.message if plan.finite and plan.damage.kind != "output" else ""
    return plan.title, plan.verdict, f"{plan.relative_error:.1e}", f"{plan.limit:g}", worst


def plan_text(plan: PlanReport) -> str:
    heading = f"{plan.title}: {plan.verdict}"
    lines = [plan.damage.message] if plan.finite else []
    return "\n  ".join([heading, *lines, *findings(plan)])


def report_text(report: Report) -> str:
    rows = [HEADINGS, *map(_cells, report.plans)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    found = [plan_text(plan) for plan in report.plans if findings(plan)]
    return "\n\n".join([*_remarks(report), "\n".join(table), *found])


def _remarks(report: Report) -> list[str]:
    return [describe(each) for each in report.diagnostics if each.severity != "note"]


def _sentence(text: str) -> str:
    """Names stand in backticks. MathJax would take two dollar signs for a formula."""
    parts = escape(text).replace("$", "<span>$</span>").split("`")
    return "".join(f"<code>{part}</code>" if i % 2 else part for i, part in enumerate(parts))


def _row(tag: str, cells: tuple[str, ...]) -> str:
    inside = (f'<{tag} style="text-align:left">{_sentence(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(inside)}</tr>"


def report_html(report: Report) -> str:
    rows = "".join(_row("td", _cells(plan)) for plan in report.plans)
    parts = [f"<pre>{escape(remark)}</pre>" for remark in _remarks(report)]
    parts.append(f"<table><thead>{_row('th', HEADINGS)}</thead><tbody>{rows}</tbody></table>")
    for plan in report.plans:
        if lines := findings(plan):
            parts.append(
                f"<p><b>{escape(plan.title)}</b><br>{'<br>'.join(map(_sentence, lines))}</p>"
            )
    plotted = most_telling(report)
    parts.append(error_plot(plotted, plotted.title))
    return f"<div>{''.join(parts)}</div>"
