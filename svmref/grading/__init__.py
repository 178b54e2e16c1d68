"""For graders and authors: builds the notebooks, sets up a course, grades it and reports."""
