"""The error for input that svmref cannot use."""

from pathlib import Path


class InputError(ValueError):
    """Bad input. The command line prints it as one sentence and exits with 2."""

    def __init__(self, problem: str, file: Path | str | None = None, line: int | None = None):
        place = "".join(f"{part}:" for part in (file, line) if part is not None)
        super().__init__(f"{place} {problem}" if place else problem)
        self.problem, self.file, self.line = problem, file, line
