"""Changes each model solution in every small way, to see whether its check notices."""

import ast
import copy
from dataclasses import dataclass, replace
from functools import cache

from svmref.chapters import chapter_of
from svmref.checking.code import CodeTask
from tests.chapters.answers import answers, cells, of_kind

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
COMPARISONS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
}
LOOK_ALIKES = {
    "min": ["max", "mean"],
    "max": ["min", "mean"],
    "maximum": ["minimum"],
    "sum": ["mean", "max"],
    "mean": ["sum", "max"],
    "std": ["var"],
    "any": ["all"],
    "argmax": ["argmin"],
    "zeros": ["ones"],
    "ones": ["zeros"],
}


@dataclass(frozen=True)
class Mutant:
    task: CodeTask
    change: str  # the line that differs
    source: str

    def survives(self, seed):
        variables = dict(answers("solutions", chapter_of(self.task.id)))
        exec(self.source, variables)
        return _impatient(self.task).judge(variables[self.task.id], seed=seed).passed


@cache
def _impatient(task):
    """Some mutants never end, and none needs a diagnosis."""
    return replace(task, seconds=1, mistakes=())


def _variations(node, names):
    """What might stand in this node's place."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Compare(left, [op], rest):
            yield from (ast.Compare(left, [other()], rest) for other in COMPARISONS[type(op)])
        case ast.Constant(int() | float() as number):
            yield from map(ast.Constant, {number + 1, number - 1, 2 * number, 0} - {number})
        case ast.Name(name, ast.Load()):
            others = sorted(names - {name}) if name in names else LOOK_ALIKES.get(name, [])
            yield from (ast.Name(other, ast.Load()) for other in others)
        case ast.Attribute(value, name):
            yield from (ast.Attribute(value, other) for other in LOOK_ALIKES.get(name, []))
            if name == "T":
                yield value
        case ast.Call(function, arguments, keywords):
            yield from (each for each in arguments if not isinstance(each, ast.Starred))
            for dropped in keywords:
                yield ast.Call(function, arguments, [k for k in keywords if k is not dropped])
        case ast.Assign(targets=[ast.Subscript()]) | ast.If():
            yield ast.Pass()


class _Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _mutants_of(task):
    chapter = cells("solutions", chapter_of(task.id))
    source = next(cell["source"] for cell in chapter if cell["id"] == f"{task.id}_answer")
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    names = {node.arg for node in nodes if isinstance(node, ast.arg)} | {
        node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
    }
    for node in nodes:
        for variation in _variations(node, names):
            twin, old = copy.deepcopy((tree, node))
            mutated = ast.unparse(_Swap(old, variation).visit(twin))
            yield Mutant(task, _changed_line(ast.unparse(tree), mutated), mutated)


def _changed_line(before, after):
    pairs = zip(before.splitlines(), after.splitlines(), strict=False)
    old, new = next(((a.strip(), b.strip()) for a, b in pairs if a != b), ("", ""))
    return f"without {old}" if new == "pass" else new


@cache
def all_mutants():
    unique = {m.source: m for task in of_kind(CodeTask) for m in _mutants_of(task) if m.change}
    return list(unique.values())
