"""`svmref check`."""

from svmref.cli.command import Commands


def register(commands: Commands) -> None:
    pass
