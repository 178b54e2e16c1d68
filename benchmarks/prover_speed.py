"""Times the prover and the derivation tasks, beside SymPy's `simplify` on the same formulas.

Run with `python benchmarks/prover_speed.py`. Times are CPU times, with caches empty at the start.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from svmref.chapters import task

CASES = Path(__file__).parents[1] / "tests" / "symbolic" / "formulas.json"


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return 1000 * (time.process_time() - start), result


def report(label: str, runs: list[tuple[float, object]], wanted: list[bool]) -> None:
    times = [ms for ms, _ in runs]
    accepted = [bool(result) for _, result in runs]
    right = sum(a and w for a, w in zip(accepted, wanted, strict=True))
    print(
        f"{label:<16} median {statistics.median(times):6.1f} ms, slowest {max(times):6.0f} ms; "
        f"accepts {right} of {sum(wanted)} right answers and {sum(accepted) - right} of "
        f"{len(wanted) - sum(wanted)} wrong ones"
    )


def forget_everything() -> None:
    """Empties the caches of the prover and of SymPy. The grammar stays loaded."""
    for name, module in list(sys.modules.items()):
        if name.startswith("svmref.symbolic") and "syntax" not in name:
            for member in vars(module).values():
                if hasattr(member, "cache_clear"):
                    member.cache_clear()
    sys.modules["sympy.core.cache"].clear_cache()


def main() -> None:
    loading, _ = timed(lambda: task("band_width").judge("2/||w||"))
    print(f"first check, which loads SymPy and the grammar: {loading:.0f} ms")

    import sympy

    from svmref.symbolic.comparing import compare
    from svmref.symbolic.reading.reader import read_formula

    # The cases with no NumPy reading are wrong in form only, which is no matter for a prover.
    cases = [c for c in json.loads(CASES.read_text(encoding="utf-8"))["cases"] if "numpy" in c]
    wanted = [case["right"] for case in cases]

    def proves(case: dict[str, str]) -> bool:
        asked = task(case["task"])
        return compare(case["latex"], asked.reference, asked.setting).proved

    def simplifies(case: dict[str, str]) -> bool:
        """SymPy is given our reading of both formulas, since it cannot read them itself."""
        asked = task(case["task"])
        a, b = (read_formula(text, asked.setting).expr for text in (case["latex"], asked.reference))
        return sympy.simplify(a - b) == 0

    def passes(case: dict[str, str]) -> bool:
        return task(case["task"]).judge(case["latex"]).passed

    for label, accepts in (("compare", proves), ("task.judge", passes)):
        forget_everything()
        report(label, [timed(partial(accepts, case)) for case in cases], wanted)
    report("sympy.simplify", [timed(partial(simplifies, case)) for case in cases], wanted)


if __name__ == "__main__":
    main()
