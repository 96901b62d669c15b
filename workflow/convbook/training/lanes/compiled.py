"""How this package's functions are compiled."""

import numba

from convbook.pipeline.compiling import compiler

# Nothing here allocates, so arrays need no reference counts (_nrt), and dividing raises nothing.
_OPTIONS = dict(fastmath={"contract"}, error_model="numpy", _nrt=False)

compiled = compiler(**_OPTIONS)
# Only compiled code calls these. Without a wrapper for Python, they compile in half the time.
inner = numba.njit(**_OPTIONS, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# A function is optimised again within each of its callers. One that only passes work on is merged
# into its caller first, which spares a round.
merged = numba.njit(**_OPTIONS, inline="always")
