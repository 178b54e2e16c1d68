"""Real JupyterLab for browser tests: one server on loopback, with private settings.

Import the `jupyterlab` fixture into a test module or a conftest.py, and use it with `browser`:

    jupyterlab.write("demo.ipynb", ["print(6 * 7)"])
    with jupyterlab.open(browser, "demo.ipynb") as notebook:
        expect(notebook.run(0)).to_contain_text("42")
"""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

PATIENCE = 120  # seconds; a busy machine is slow to start a kernel
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


class Notebook:
    """A notebook that is open in a browser page."""

    def __init__(self, page):
        self.page = page

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)

    def run(self, index):
        """Runs one cell to its end, and returns its output area."""
        self.page.evaluate(
            "index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index
        )
        self.command("notebook:run-cell")
        return self.cell(index).locator(".jp-Cell-outputArea")


@dataclass
class JupyterLab:
    folder: Path  # what the server serves
    url: str
    token: str

    def write(self, name, sources):
        cells = [
            {"cell_type": "code", "id": f"cell-{index}", "metadata": {}, "source": source}
            | {"execution_count": None, "outputs": []}
            for index, source in enumerate(sources)
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
        (self.folder / name).write_text(json.dumps(notebook | {"cells": cells}), encoding="utf-8")

    @contextmanager
    def open(self, browser, name, theme="light"):
        """Opens a notebook with a fresh kernel, which is shut down afterwards."""
        context = browser.new_context(viewport={"width": 1280, "height": 1200}, color_scheme=theme)
        context.set_default_timeout(1000 * PATIENCE)
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        try:
            page = context.new_page()
            page.goto(f"{self.url}lab/tree/{name}?reset&token={self.token}")
            page.wait_for_function(f"{session}?.kernelDisplayStatus === 'idle'")
            page.wait_for_selector("#jupyterlab-splash", state="detached")
            yield Notebook(page)
            page.evaluate(f"{session}.shutdown()")
        finally:
            context.close()


@pytest.fixture(scope="module")
def jupyterlab(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("jupyterlab")) as server:
        yield server


@contextmanager
def serve(home):
    folder, runtime, config = home / "notebooks", home / "runtime", home / "config"
    folder.mkdir(parents=True)
    (config / "labconfig").mkdir(parents=True)
    overrides = config / "labconfig" / "default_setting_overrides.json"
    overrides.write_text(json.dumps(SETTINGS), encoding="utf-8")
    token = secrets.token_hex(16)
    private = {
        "JUPYTER_CONFIG_DIR": config,
        "JUPYTER_RUNTIME_DIR": runtime,
        "JUPYTER_DATA_DIR": home / "data",
        "JUPYTERLAB_SETTINGS_DIR": home / "settings",
        "JUPYTERLAB_WORKSPACES_DIR": home / "workspaces",
        "IPYTHONDIR": home / "ipython",
        "JUPYTER_PREFER_ENV_PATH": 1,
        "JUPYTER_TOKEN": token,
        "OPENBLAS_NUM_THREADS": 1,
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",  # the default one asks PyPI for a list
    ]
    log = home / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=os.environ | {name: str(value) for name, value in private.items()},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield JupyterLab(folder, _address(process, runtime, log), token)
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


def _address(process, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for file in runtime.glob("jpserver-*.json"):
            if (text := file.read_text(encoding="utf-8")).rstrip().endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8', errors='replace')}")
