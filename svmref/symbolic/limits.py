"""Caps on size and work. They count and never time, so a verdict is the same on every machine."""

MAX_CHARACTERS = 6_000
MAX_NESTING = 24
MAX_NESTED_SUMS = 8
MAX_FACTORS = 60
MAX_CLAUSES = 30
MAX_STEPS = 30
MAX_DIGITS = 40
MAX_EXPONENT = 128
MAX_BITS = 8_000
MAX_WRITTEN_OUT = 12

READING_STEPS = 4_000
PROOF_STEPS = 150_000
EVALUATION_STEPS = 150_000


class TooMuchWorkError(Exception):
    """A cap was reached."""


class Budget:
    def __init__(self, steps: int):
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooMuchWorkError
