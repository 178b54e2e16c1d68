"""Runs every mutant of every model solution past its check, and lists the survivors.

From the repository's root: python -m benchmarks.mutants [SEED]
"""

import sys

from tests.chapters.equivalent_mutants import reason_for
from tests.chapters.mutation import all_mutants


def main():
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    mutants = all_mutants()
    survivors = [mutant for mutant in mutants if mutant.survives(seed)]
    for mutant in survivors:
        print(f"{mutant.task.id}: {mutant.change}\n    {reason_for(mutant) or 'NOT EXPLAINED'}")
    unexplained = sum(reason_for(mutant) is None for mutant in survivors)
    print(
        f"{len(mutants)} mutants: {len(mutants) - len(survivors)} caught, "
        f"{len(survivors) - unexplained} equivalent, {unexplained} not explained"
    )
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
