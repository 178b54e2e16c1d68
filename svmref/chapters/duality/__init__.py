"""Chapter 4: Lagrangians and the dual of the hard margin."""

from svmref.chapters.duality import derivation, multipliers, prices

TASKS = (*prices.TASKS, *derivation.TASKS, *multipliers.TASKS)
