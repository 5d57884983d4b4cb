"""Random kernels in the shapes that the optimiser and Native's plan look for, and in shapes that only resemble them.

A pattern is a function that declares its vectors and scalars on a Case, and returns the lines of the kernel's body.
"""

from patterns import accumulators, arms, atomics, blocks, indices, layouts, loops, masks, small_integers, tables, warps
from patterns.case import PRELUDE as COMMON_PRELUDE
from patterns.case import Case

PRELUDE = COMMON_PRELUDE + tables.PRELUDE

WEIGHTS = {
    loops.counting: 4,
    loops.window: 2,
    loops.search: 2,
    loops.grid_stride: 1,
    loops.private_nest: 3,
    loops.ranking: 1,
    loops.short_branches: 2,
    loops.ragged_rows: 1.5,
    loops.merge: 1.5,
    loops.binary_search: 1,
    indices.stencil: 7,
    indices.periodic: 5,
    indices.coarse: 3,
    indices.optional: 2,
    indices.regrouped: 3,
    layouts.strided: 4,
    layouts.own_row: 2,
    layouts.records: 1.5,
    layouts.matrices: 1.5,
    layouts.shaped: 1.5,
    small_integers.pixels: 5,
    masks.logic: 1.5,
    arms.stores: 3,
    accumulators.in_elements: 2,
    atomics.deposit: 2,
    atomics.append: 1,
    tables.lookup: 4,
    tables.stepped: 1,
    tables.shapes: 1.5,
    tables.parameters: 1.5,
    blocks.network: 5,
    blocks.halo: 1.5,
    warps.shared_condition: 3,
}

__all__ = ["PRELUDE", "case"]


def case(seed: int, floats: tuple[str, ...]) -> str:
    """Code that follows both preludes, and prints what kernels.case does."""
    kernel = Case(seed, floats)
    pattern = kernel.random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
    return f"(* {pattern.__name__} *)\n" + kernel.program(pattern(kernel))
