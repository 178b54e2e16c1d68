"""A SymPy expression as LaTeX that the reader understands.

It is outside `symbolic` because it runs in the student's process, which cannot see that package.
"""

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement


def latex_of(expr: sympy.Basic) -> str:
    """Respells what SymPy's matrix algebra leaves behind: `w[i, 0]`, `_i_1` and `DiagMatrix`."""
    taken = {str(symbol) for symbol in expr.atoms(sympy.Symbol)}
    letters = (sympy.Symbol(letter) for letter in "ijklpqrs" if letter not in taken)
    indices = {index for total in expr.atoms(sympy.Sum) for index in total.variables}
    unwieldy = sorted((index for index in indices if len(str(index)) > 1), key=str)
    expr = expr.xreplace(dict(zip(unwieldy, letters, strict=False)))
    entries = {
        element: sympy.IndexedBase(element.parent.name)[element.i + int(element.i.is_Integer)]
        for element in expr.atoms(MatrixElement)
        if isinstance(element.parent, sympy.MatrixSymbol) and element.parent.cols == 1
    }
    return str(sympy.latex(expr.xreplace(entries))).replace("DiagMatrix", "diag")
