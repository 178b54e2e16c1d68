"""Shows a scene in a notebook as a still picture."""

import base64
import logging
from typing import Any

from svmref.figures.scene import Scene

_SCALE = 2  # stays sharp on a dense screen


def still(scene: Scene, description: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and the metadata of a notebook output that holds the scene as a PNG."""
    # On its first run matplotlib may warn that it is listing fonts, which a notebook shows in red.
    logger = logging.getLogger("matplotlib.font_manager")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        from svmref.figures.png import render
    finally:
        logger.setLevel(level)
    png = render(scene, _SCALE)
    width = int.from_bytes(png[16:20]) // _SCALE  # from the file's header
    data = {"image/png": base64.b64encode(png).decode("ascii"), "text/plain": description}
    return data, {"image/png": {"width": width, "alt": description}}
