"""Where a learner's own data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """SVMREF_HOME if it is set, else the system's usual place. The folder may not exist yet."""
    chosen = os.environ.get("SVMREF_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return user_data_path("svmref", appauthor=False)
