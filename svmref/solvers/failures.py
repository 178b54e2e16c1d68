"""The two ways in which a fit of valid input can end without a model."""

from svmref.arrays import Vector


class NotSeparableError(ValueError):
    """No hard margin exists.

    `witness` holds N weights, 0 or more and summing to 1 in each class, whose two weighted
    means are the same point in feature space.
    """

    def __init__(self, message: str, witness: Vector):
        super().__init__(message, witness)  # both, so that the error can be pickled
        self.witness = witness

    def __str__(self) -> str:
        return str(self.args[0])


class NotCertifiedError(RuntimeError):
    """No answer could be proved right within the limits on precision and work."""
