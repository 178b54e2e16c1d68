"""Chapter 6: feature maps and kernels."""

from svmref.chapters.kernels import features, functions, gram, prediction

TASKS = (*features.TASKS, *functions.TASKS, *prediction.TASKS, *gram.TASKS)
