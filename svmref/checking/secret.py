"""Turns a course's secret into the seed of its grading cases."""

import hashlib

VARIABLE = "SVMREF_SECRET"


def seed_from(secret: str) -> int:
    """A hash, so that the cases shown on a feedback page say nothing about the secret."""
    return int.from_bytes(hashlib.sha256(secret.strip().encode()).digest()[:16], "big")
