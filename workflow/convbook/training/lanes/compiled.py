"""How this package's functions are compiled."""

import numba

from convbook.pipeline.compiling import for_compiled_code, for_python

# Nothing here allocates, so arrays need no reference counts (_nrt), and dividing raises nothing.
_OPTIONS = dict(fastmath={"contract"}, error_model="numpy", _nrt=False)

compiled = for_python(**_OPTIONS)
inner = for_compiled_code(**_OPTIONS)
# A function is optimised again within each of its callers. One that only passes work on is merged
# into its caller first, which spares a round.
merged = numba.njit(**_OPTIONS, inline="always")
