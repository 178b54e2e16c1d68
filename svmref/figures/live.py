"""Runs an experiment in a notebook: ipywidgets for its controls, and anywidget for its picture."""

import base64
import html
from dataclasses import replace
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

import svmref
from svmref.figures.experiment import Board, Control, Experiment, RefusedEdit
from svmref.figures.scene import Scene, as_data
from svmref.figures.still import still
from svmref.figures.style import BOTTOM, DARK, FONT_SIZE, LEFT, LIGHT, RIGHT, TOP, Colour, number

ADD_POSITIVE, ADD_NEGATIVE, RELABEL, REMOVE = TOOLS = ("add ● +1", "add ■ −1", "relabel", "remove")
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_SHARPNESS = 2  # pixels of the still picture to one of the page
_HINT = "This is a still picture. Run the cell to bring it to life."
# The style hides JupyterLab's "model not found", all that is left of a widget in a saved notebook.
_CAPTION = (
    "<style>.jp-OutputArea-child:has(+ * .svmref-caption) > .jupyter-widgets:not(:has(*))"
    f' {{ display: none; }}</style><em class="svmref-caption">{_HINT}</em>'
)


def _source(name: str) -> str:
    return files("svmref.figures").joinpath(name).read_text(encoding="utf-8")


def _theme(selector: str, colours: dict[Colour, str]) -> str:
    variables = "".join(f"--{name}: {value};" for name, value in colours.items())
    return f"{selector} .svmref-playground {{ {variables} }}\n"


class Playground(anywidget.AnyWidget):
    """Draws a scene as SVG, and reports what the student drags and clicks."""

    _esm = _source("playground.js")
    _css = (
        _theme("", LIGHT)
        + _theme(':is([data-jp-theme-light="false"], .vscode-dark, html[theme="dark"])', DARK)
        + _source("playground.css")
    )
    scene = traitlets.Dict().tag(sync=True)
    sizes = traitlets.Dict(
        {"left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM, "font": FONT_SIZE}
    ).tag(sync=True)


class LiveExperiment:
    """An experiment with its present board and settings. `box` is the widget to display."""

    def __init__(self, experiment: Experiment):
        self.experiment, self.board = experiment, experiment.board
        self.controls = {control.name: _control(control) for control in experiment.controls}
        self.tool = _control(Control("tool", "a click will", TOOLS, ADD_POSITIVE))
        self.reset_button = ipywidgets.Button(description="Start again")
        self.playground = Playground()
        self.scene = experiment.scene()
        self._paused = False
        self._send(self.scene)

        for widget in self.controls.values():
            widget.observe(lambda _: self._redraw(self.board), "value")
        self.reset_button.on_click(lambda _: self.reset())
        self.playground.on_msg(lambda _widget, event, _buffers: self.handle(event))

        tools = [self.tool] if self.board is not None and not experiment.drag_only else []
        instructions = ipywidgets.HTML(html.escape(experiment.instructions))
        parts = []
        for control in experiment.controls:
            slider = self.controls[control.name]
            parts += [slider, *_step_buttons(slider)] if control.buttons else [slider]
        row = ipywidgets.HBox([*parts, *tools, self.reset_button])
        self.box = ipywidgets.VBox(
            [
                instructions.add_class("svmref-instructions"),
                row.add_class("svmref-controls"),
                self.playground,
            ]
        ).add_class("svmref-widget")

    def reset(self) -> None:
        self._set({control.name: control.start for control in self.experiment.controls})
        self._redraw(self.experiment.board)

    def handle(self, event: dict[str, Any]) -> None:
        """Acts on one event from playground.js, which sends no other until it is told "done"."""
        try:
            if event["action"] == "pick":
                self._pick(event["at"])
            elif self.board is not None:
                self._redraw(self._edited(self.board, event))
        except RefusedEdit as refusal:
            self._warn(str(refusal))
        finally:
            self.playground.send("done")

    def _edited(self, board: Board, event: dict[str, Any]) -> Board:
        handle = event.get("handle")
        action = self.tool.value if event["action"] == "click" else event["action"]
        if handle is not None and handle >= len(board.handles):  # removed since it was drawn
            return board
        if action == "move":
            return board.moved(event["handle"], event["at"])
        if self.experiment.drag_only:
            return board
        if handle is None and action in (ADD_POSITIVE, ADD_NEGATIVE):
            return board.added(event["at"], 1 if action == ADD_POSITIVE else -1)
        if handle is not None and handle < len(board.X) and action in (RELABEL, REMOVE):
            return board.removed(handle) if action == REMOVE else board.relabelled(handle)
        return board

    def _pick(self, cell: list[float]) -> None:
        values = {control.name: control.values for control in self.experiment.controls}
        chosen = zip(self.experiment.picks, cell, strict=True)
        self._set(
            {
                name: values[name][min(max(round(at), 0), len(values[name]) - 1)]
                for name, at in chosen
            }
        )
        self._redraw(self.board)

    def _set(self, settings: dict[str, Any]) -> None:
        """Moves several controls without drawing each state on the way."""
        self._paused = True
        for name, value in settings.items():
            self.controls[name].value = value
        self._paused = False

    def _redraw(self, board: Board | None) -> None:
        if self._paused:
            return
        settings = {name: control.value for name, control in self.controls.items()}
        try:
            self.scene = self.experiment.scene(board, **settings)
        except svmref.NotCertifiedError:
            self._warn("The solver could not certify that case, so this is still the one before.")
        else:
            self.board = board
            self._send(self.scene)

    def _warn(self, message: str) -> None:
        self._send(replace(self.scene, message=message, tone="warning"))

    def _send(self, scene: Scene) -> None:
        for name, control in self.controls.items():
            control.disabled = name in scene.idle_controls
        readouts = [
            [name, value if isinstance(value, str) else number(value)]
            for name, value in scene.readouts.items()
        ]
        self.playground.scene = as_data(scene) | {"readouts": readouts, "key": as_data(scene.key)}


def _control(control: Control) -> Any:
    if isinstance(control.start, str):
        return ipywidgets.ToggleButtons(
            options=control.values,
            value=control.start,
            description=control.label,
            style={"button_width": "auto", "description_width": "initial"},
        )
    return ipywidgets.SelectionSlider(
        options=[(number(value, 4), value) for value in control.values],
        value=control.start,
        description=control.label,
        style={"description_width": "initial"},
    )


def _step_buttons(slider: Any) -> list[Any]:
    def button(label: str, change: int) -> Any:
        def step(_button: Any) -> None:
            slider.index = min(max(slider.index + change, 0), len(slider.options) - 1)

        made = ipywidgets.Button(description=label)
        made.on_click(step)
        return made

    return [button("Back", -1), button("Next", 1)]


def show(experiment: Experiment) -> None:
    """Displays the widget, and under it a still picture that playground.css hides while it lives.

    The two cannot be one MIME bundle: on reopening a notebook JupyterLab would choose the dead
    widget over the picture, and show only "model not found".
    """
    live = LiveExperiment(experiment)
    view = {"version_major": 2, "version_minor": 0, "model_id": live.box.model_id}
    display({_WIDGET_VIEW: view, "text/plain": experiment.instructions}, raw=True)
    display({"text/html": _CAPTION, "text/plain": _HINT}, raw=True)
    png = still(live.scene, _SHARPNESS)
    width = int.from_bytes(png[16:20]) // _SHARPNESS  # from the file's header
    display(
        {"image/png": base64.b64encode(png).decode("ascii"), "text/plain": live.scene.message},
        metadata={"image/png": {"width": width}},
        raw=True,
    )
