"""Judges answers and words the feedback. Nothing here knows what an SVM is.

A task is three steps, and only JSON data passes between them:

1. `task.question(seed)` draws the inputs;
2. `collecting.collect(answer, question)` gets the answer's values, in the student's process;
3. `task.assess(reply, seed, key)` judges those values.
"""
