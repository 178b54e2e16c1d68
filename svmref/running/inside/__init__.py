"""The code that runs inside the student's process. Nothing that it sends back is trusted."""
