"""For graders and authors: builds the notebooks, sets up a course, grades it and reports."""

import sys

# nbformat imports jsonschema, which spends two seconds compiling this optional grammar for IRIs.
# No notebook schema has an IRI, and None makes the import fail as if the package were absent.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
