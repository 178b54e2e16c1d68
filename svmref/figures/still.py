"""Turns a scene into PNG bytes. matplotlib is slow to load, so it waits until then."""

import logging

from svmref.figures.scene import Scene


def still(scene: Scene, scale: float = 1.0) -> bytes:
    # On its first run matplotlib may warn that it is listing fonts, which a notebook shows in red.
    logger = logging.getLogger("matplotlib.font_manager")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        from svmref.figures.png import render
    finally:
        logger.setLevel(level)
    return render(scene, scale)
