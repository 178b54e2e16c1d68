"""Where a learner's own data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """SVMREF_HOME if it is set, else the system's place for a user's data. It may not exist yet."""
    chosen = os.environ.get("SVMREF_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("svmref", False)
