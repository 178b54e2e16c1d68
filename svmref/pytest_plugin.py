"""`pytest --svmref PATH` reports each task of a course notebook as a test."""
