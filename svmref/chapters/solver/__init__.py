"""Chapter 8: sequential minimal optimisation, and a fit on real data."""

from svmref.chapters.solver import pair, real_data, stepping

TASKS = (*pair.TASKS, *stepping.TASKS, *real_data.TASKS)
