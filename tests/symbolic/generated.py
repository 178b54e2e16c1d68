"""Random formulas as trees, with their LaTeX and a plain Python reading that shares no code."""

import math
from types import SimpleNamespace

PER_SAMPLE = {"alpha": r"\alpha", "xi": r"\xi", "y": "y"}
UNARY = {
    "square": ("({})^2", lambda a: a * a),
    "negate": ("(-{})", lambda a: -a),
    "abs": (r"\left|{}\right|", abs),
    "hinge": (r"\max(0, {})", lambda a: max(0, a)),
    "root": (r"\sqrt{{({})^2 + C}}", None),
    "inverse": (r"\frac{{1}}{{1 + ({})^2}}", lambda a: 1 / (1 + a * a)),
    "halve": (r"\frac{{{}}}{{2C}}", None),
}
BINARY = {
    "add": ("({} + {})", lambda a, b: a + b),
    "subtract": ("({} - {})", lambda a, b: a - b),
    "multiply": (r"({}) \cdot ({})", lambda a, b: a * b),
    "min": (r"\min({}, {})", min),
}
LETTERS = "ijl"


def formula(rng, depth, bound=""):
    roll = rng.random()
    if depth == 0:
        return _leaf(rng, bound)
    if roll < 0.33 and len(bound) < len(LETTERS):
        letter = LETTERS[len(bound)]
        order = rng.choice(["", "", "", "<", ">", "!="]) if bound else ""
        kind = "sum" if order or rng.random() < 0.9 else "least"
        return kind, letter, order, formula(rng, depth - 1, bound + letter)
    if roll < 0.53:
        return rng.choice([*UNARY]), formula(rng, depth - 1, bound)
    operation = rng.choice([*BINARY, "multiply", "multiply", "add"])
    return operation, formula(rng, depth - 1, bound), formula(rng, rng.randrange(depth), bound)


def _leaf(rng, bound):
    if not bound or rng.random() < 0.2:
        return rng.choice([("number", rng.randint(1, 3)), ("scalar", rng.choice("bCt")), ("norm",)])
    i, j = rng.choice(bound), rng.choice(bound)
    entries = [("entry", name, i) for name in PER_SAMPLE]
    return rng.choice([*entries, *entries, ("dot", i, j), ("score", i), ("delta", i, j)])


def latex(tree):
    kind, *parts = tree
    if kind in UNARY or kind in BINARY:
        return (UNARY | BINARY)[kind][0].format(*map(latex, parts))
    if kind in ("sum", "least"):
        letter, order, body = parts
        below = f"{letter} {order} {LETTERS[LETTERS.index(letter) - 1]}" if order else letter
        return "(" + {"sum": r"\sum", "least": r"\min"}[kind] + f"_{{{below}}} ({latex(body)}))"
    if kind == "entry":
        return f"{PER_SAMPLE[parts[0]]}_{parts[1]}"
    spellings = {"norm": r"\|w\|", "dot": "(x_{}^T x_{})", "score": "(w^T x_{} + b)"}
    return (spellings | {"delta": r"\delta_{{{}{}}}"}).get(kind, "{}").format(*parts)


def instance(rng, whole=False):
    """Whole numbers land on boundaries and solve equations, which real ones never do."""
    n, d = rng.randint(2, 4), rng.randint(1, 3)

    def numbers(count):
        return [rng.randint(-1, 1) if whole else rng.uniform(-2, 2) for _ in range(count)]

    return SimpleNamespace(
        N=n,
        D=d,
        b=numbers(1)[0],
        t=numbers(1)[0],
        C=rng.uniform(0.3, 3),
        alpha=numbers(n),
        xi=numbers(n),
        y=[rng.choice((-1, 1)) for _ in range(n)],
        w=numbers(d),
        X=[numbers(d) for _ in range(n)],
    )


def value(tree, at, indices=None):
    indices = indices or {}
    kind, *parts = tree
    if kind in ("sum", "least"):
        letter, order, body = parts
        other = indices.get(LETTERS[LETTERS.index(letter) - 1], 0)
        keep = {"<": other.__gt__, ">": other.__lt__, "!=": other.__ne__}.get(order, lambda _: True)
        terms = [value(body, at, indices | {letter: n}) for n in range(at.N) if keep(n)]
        return sum(terms) if kind == "sum" else min(terms)
    if kind in UNARY or kind in BINARY:
        values = [value(part, at, indices) for part in parts]
        if kind in ("root", "halve"):
            return math.sqrt(values[0] ** 2 + at.C) if kind == "root" else values[0] / (2 * at.C)
        return (UNARY | BINARY)[kind][1](*values)
    if kind == "entry":
        return getattr(at, parts[0])[indices[parts[1]]]
    if kind == "delta":
        return float(indices[parts[0]] == indices[parts[1]])
    if kind in ("dot", "score"):
        other = at.w if kind == "score" else at.X[indices[parts[1]]]
        dot = sum(p * q for p, q in zip(at.X[indices[parts[0]]], other, strict=True))
        return dot + at.b if kind == "score" else dot
    if kind == "norm":
        return math.hypot(*at.w)
    return parts[0] if kind == "number" else getattr(at, parts[0])


def mutated(rng, tree, bound=""):
    """One leaf, operation or condition is changed."""
    kind, *parts = tree
    if kind in ("sum", "least"):
        letter, order, body = parts
        if order and rng.random() < 0.3:
            return kind, letter, rng.choice(["", "<", ">", "!="]), body
        return kind, letter, order, mutated(rng, body, bound + letter)
    if kind not in UNARY and kind not in BINARY:
        return _leaf(rng, bound)
    if rng.random() < 0.25:
        return rng.choice([*(UNARY if kind in UNARY else BINARY)]), *parts
    place = rng.randrange(len(parts))
    parts[place] = mutated(rng, parts[place], bound)
    return kind, *parts


def rewritten(tree):
    """The same value by the laws of algebra: commuted, multiplied out, and sums split."""
    kind, *parts = tree
    parts = [rewritten(part) if isinstance(part, tuple) else part for part in parts]
    match kind, parts:
        case "square", [a]:
            return "multiply", a, a
        case "subtract", [a, b]:
            return "add", ("negate", b), a
        case "multiply", [a, ("add", b, c)]:
            return "add", ("multiply", b, a), ("multiply", a, c)
        case "sum", [letter, order, ("add", a, b)]:
            return "add", ("sum", letter, order, a), ("sum", letter, order, b)
        case "hinge", [a]:
            return "negate", ("min", ("negate", a), ("number", 0))
        case "add" | "multiply" | "min", [a, b]:
            return kind, b, a
    return kind, *parts
