"""Draws a scene with matplotlib. It uses no pyplot, and leaves the caller's settings alone."""

import io
import textwrap
from dataclasses import replace

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from PIL import Image

from svmref.figures.scene import Area, Cells, Dots, Line, Mark, Panel, Scene, Text
from svmref.figures.style import BOTTOM, FONT_SIZE, LEFT, LIGHT, RIGHT, TOP

_SETTINGS = {
    "font.size": FONT_SIZE - 1,  # DejaVu Sans is wider than a browser's font
    "text.color": LIGHT["ink"],
    "text.parse_math": False,
    "axes.labelcolor": LIGHT["ink"],
    "axes.edgecolor": "#b9bec8",
    "grid.color": LIGHT["grid"],
}
_MARKERS = {"circle": ("o", 2.0), "square": ("s", 1.8), "diamond": ("D", 1.7)}
_SHADES = LinearSegmentedColormap.from_list("", [LIGHT["yours"], LIGHT["paper"], LIGHT["best"]])
_LINE_HEIGHT = 18


def render(scene: Scene, scale: float = 1.0) -> bytes:
    file = io.BytesIO()
    image(scene, scale).save(file, "PNG")
    return file.getvalue()


def image(scene: Scene, scale: float) -> Image.Image:
    """The scene on an opaque white ground, which is legible in any theme."""
    with matplotlib.style.context(["default", _SETTINGS]):
        canvas = FigureCanvasAgg(_figure(scene, scale))
        canvas.draw()  # type: ignore[no-untyped-call]
        pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels).convert("RGB")


def _figure(scene: Scene, scale: float) -> Figure:
    width = max(sum(LEFT + panel.width + RIGHT for panel in row) for row in scene.rows)
    heights = [TOP + max(panel.height for panel in row) + BOTTOM for row in scene.rows]
    key = scene.key
    longest = max((len(mark.name) for mark in key), default=0)
    columns = max(1, int(width // (6 * longest + 38)))
    message = textwrap.wrap(scene.message, int(width / 6.3))
    footer = _LINE_HEIGHT * (-(-len(key) // columns) + len(message)) + 6
    height = sum(heights) + footer
    # At 72 dots to the inch a point is a pixel, so sizes mean the same here as in the browser.
    figure = Figure(figsize=(width / 72, height / 72), dpi=72 * scale, facecolor=LIGHT["paper"])
    top = height
    for row, row_height in zip(scene.rows, heights, strict=True):
        left = 0.0
        for panel in row:
            corner = (left + LEFT) / width, (top - TOP - panel.height) / height
            _draw(figure.add_axes((*corner, panel.width / width, panel.height / height)), panel)
            left += LEFT + panel.width + RIGHT
        top -= row_height
    if key:
        figure.legend(
            [_artist(_sample(mark)) for mark in key],
            [mark.name for mark in key],
            loc="upper center",
            bbox_to_anchor=(0.5, footer / height),
            ncols=columns,
            frameon=False,
            borderaxespad=0,
            handlelength=1.6,
            handletextpad=0.5,
            columnspacing=1.2,
        )
    figure.text(0.5, 5 / height, "\n".join(message), ha="center", va="bottom", linespacing=1.4)
    return figure


def _sample(mark: Line | Area | Dots) -> Line | Area | Dots:
    """The mark, small enough for a line of the key."""
    return replace(mark, radius=min(mark.radius, 6.5)) if isinstance(mark, Dots) else mark


def _draw(axes: Axes, panel: Panel) -> None:
    for order, mark in enumerate(panel.marks):
        _add(axes, mark).set_zorder(2 + order / 1e4)
    for axis, drawn in ((panel.x, axes.xaxis), (panel.y, axes.yaxis)):
        drawn.set_ticks([at for at, _ in axis.ticks], [text for _, text in axis.ticks])
        drawn.set_label_text(axis.label)
    axes.set(xlim=(panel.x.low, panel.x.high), ylim=(panel.y.low, panel.y.high), axisbelow=True)
    axes.tick_params(length=0, pad=5, labelcolor=LIGHT["muted"], labelsize=FONT_SIZE - 2)
    axes.set_title(panel.title, loc="left", fontsize=FONT_SIZE - 1, fontweight="bold", y=1)
    axes.grid(panel.grid)
    axes.set_frame_on(panel.framed)


def _add(axes: Axes, mark: Mark) -> Artist:
    if isinstance(mark, Text):
        x, y = np.asarray(mark.at, float)
        halo = [withStroke(linewidth=3, foreground=LIGHT["paper"])] if mark.halo else []
        return axes.annotate(
            mark.text,
            (x, y),
            mark.shift,
            textcoords="offset points",
            color=LIGHT[mark.colour],
            ha=mark.align,
            va="center",
            path_effects=halo,
        )
    if isinstance(mark, Cells):
        rows, columns = (np.arange(size + 1) - 0.5 for size in mark.shades.shape)
        # Never at full strength, so that text on a cell stays legible.
        return axes.pcolormesh(columns, rows, 0.7 * mark.shades, cmap=_SHADES, vmin=-1, vmax=1)
    return axes.add_artist(_artist(mark))


def _artist(mark: Line | Area | Dots) -> Artist:
    colour = LIGHT[mark.colour]
    if isinstance(mark, Area):
        outlines = (Path(np.asarray(outline, float)) for outline in mark.outlines)
        path = Path.make_compound_path(*outlines)
        return PathPatch(path, facecolor=colour, alpha=mark.opacity, linewidth=0)
    x, y = np.asarray(mark.points, float).reshape(-1, 2).T
    if isinstance(mark, Line):
        dashes = (0, (5 / mark.width, 4 / mark.width)) if mark.dashed else None
        return Line2D(x, y, color=colour, linewidth=mark.width, linestyle=dashes)
    marker, size = _MARKERS[mark.shape]
    return Line2D(
        x,
        y,
        linestyle="none",
        marker=marker,
        markersize=size * mark.radius,
        markerfacecolor="none" if mark.hollow else colour,
        markeredgecolor=colour if mark.hollow else LIGHT["paper"],
        markeredgewidth=1.4 if mark.hollow else 0.8,
    )
