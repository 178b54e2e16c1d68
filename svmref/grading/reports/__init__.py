"""What a grading run leaves to read: a table of grades, a class report and feedback pages."""
