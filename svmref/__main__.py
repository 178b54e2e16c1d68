"""`python -m svmref` is the `svmref` command."""

import sys

from svmref.cli import main

if __name__ == "__main__":
    sys.exit(main())
