"""The error of each node as SVG, which a saved notebook keeps."""

import math
from collections.abc import Sequence
from html import escape

from ulpscope.results import Cause, NodeComparison

WIDTH, HEIGHT = 680, 240
LEFT, RIGHT, TOP, BOTTOM = 48, 670, 44, 216
# Infinite errors have a line of their own, above the scale.
INFINITE = TOP - 14
MOST_TICKS = 6
HAS, MADE, CAUSE = "#3b82c4", "#d9822b", "#d64545"


def _text(
    x: float, y: float, content: str, anchor: str = "start", fill: str = "currentColor"
) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{fill}">{escape(content)}</text>'


def _rule(y: float, label: str) -> str:
    line = f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="currentColor" opacity="0.15"/>'
    return line + _text(LEFT - 6, y + 4, label, "end")


def error_plot(nodes: Sequence[NodeComparison], cause: Cause | None, title: str) -> str:
    """Nothing, if no node has any error."""
    errors = [error for node in nodes for error in (node.error, node.error_made) if error > 0]
    if not errors:
        return ""
    powers = [math.log10(error) for error in errors if math.isfinite(error)] or [0.0]
    least = math.floor(min(powers))
    most = max(math.ceil(max(powers)), least + 1)

    def x_of(place: int) -> float:
        return LEFT + (RIGHT - LEFT) * (place + 0.5) / len(nodes)

    def y_of(error: float) -> float:
        if not math.isfinite(error):
            return INFINITE
        return BOTTOM - (BOTTOM - TOP) * (math.log10(error) - least) / (most - least)

    step = math.ceil((most - least) / MOST_TICKS)
    parts = [_rule(y_of(10.0**power), f"1e{power}") for power in range(least, most + 1, step)]
    parts.append(_rule(INFINITE, "∞"))
    has = (f"{x_of(i):.1f},{y_of(node.error):.1f}" for i, node in enumerate(nodes) if node.error)
    parts.append(
        f'<polyline points="{" ".join(has)}" fill="none" stroke="{HAS}" stroke-width="1.5"/>'
    )
    radius = 3 if len(nodes) < 100 else 1.5
    for place, node in enumerate(nodes):
        x = x_of(place)
        if node.error_made:
            hint = escape(f"{node.name}: made {node.error_made:.1e}, has {node.error:.1e}")
            centre = f'cx="{x:.1f}" cy="{y_of(node.error_made):.1f}"'
            parts.append(
                f'<circle {centre} r="{radius}" fill="{MADE}"><title>{hint}</title></circle>'
            )
        if cause and node.name == cause.name:
            line = f"M{x:.1f} {INFINITE}V{BOTTOM}"
            parts.append(f'<path d="{line}" stroke="{CAUSE}" stroke-dasharray="4 3"/>')
            anchor = "start" if x < WIDTH / 2 else "end"
            name = node.name if isinstance(node.name, str) else f"node {node.name}"
            parts.append(_text(x, BOTTOM + 16, f"cause: {name}", anchor, CAUSE))
    heading = f"Relative error by node, {title}"
    parts.append(_text(LEFT, 12, heading))
    parts.append(_text(RIGHT - 125, 12, "— error that it has", "end", HAS))
    parts.append(_text(RIGHT, 12, "● error that it made", "end", MADE))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'style="max-width:100%" font-size="12" role="img" aria-label="{escape(heading)}">'
        f"{''.join(parts)}</svg>"
    )
