"""How this package's functions are compiled."""

from typing import Any

from numba import extending

from convbook.pipeline.compiling import for_compiled_code, for_python

# Nothing here allocates, so arrays need no reference counts (_nrt), and dividing raises nothing.
_OPTIONS = dict(fastmath={"contract"}, error_model="numpy", _nrt=False)

compiled = for_python(**_OPTIONS)
inner = for_compiled_code(**_OPTIONS)
# A function is optimised again within each of its callers. One that only passes work on is merged
# into its caller first, which spares a round.
merged = for_compiled_code(**_OPTIONS, inline="always")
# Such a function runs while its caller is compiled, and writes the instructions for that call.
intrinsic: Any = extending.intrinsic
