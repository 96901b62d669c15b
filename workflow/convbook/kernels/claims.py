"""Claims about windows, sizes and pooling."""

from convbook.kernels.results import Probes
from convbook.reporting.verdicts import Finding, Verdict, check, only_if

ROUNDING = 1e-9  # far above the error of double precision, and far below any pixel's value


def formulas(probes: Probes) -> Finding:
    """The written-out sum and the size formula agree with torch on every shape tried."""
    found = probes.measured
    sizes = f"{found.wrong_sizes} of {found.shapes_tried} sizes wrong"
    passed = found.wrong_sizes == 0 and found.sum_gap < ROUNDING
    return check(f"{sizes}; sums within {found.sum_gap:.0e}", passed)


def layer_sizes(probes: Probes) -> Finding:
    """The formula counts every torch layer tried, and each runs on two image sizes."""
    found = probes.measured
    measured = f"{found.layers_miscounted} of {found.layers_counted} layers miscounted"
    return check(measured, found.layers_miscounted == 0 and found.filter_maps == 1)


def equivariance(probes: Probes) -> Finding:
    """Shifting any image by a pixel shifts its map, up to rounding. Conditional if that is so
    only away from the border."""
    inside = probes.measured.shift_gap_inside
    border = probes.measured.shift_gap_border
    return only_if(
        f"largest gap {inside:.2g} inside the map, {border:.2g} on its border",
        always=border < ROUNDING,
        sometimes=inside < ROUNDING,
        condition="the pattern is away from the border",
    )


def pool_size(probes: Probes) -> Finding:
    """torch's layer has no parameters, and its output is half as wide."""
    count = probes.measured.pool_parameters
    factor = probes.measured.pool_shrinks_by
    return check(f"{count} parameters; sides divided by {factor:g}", count == 0 and factor == 2)


def invariance(probes: Probes) -> Finding:
    """A one-pixel shift changes the images' pooled edge maps less than their unpooled ones."""
    before = probes.measured.change_unpooled
    after = probes.measured.change_pooled
    measured = f"the change is {before:.0%} of the map's length unpooled, {after:.0%} pooled"
    return check(measured, after < before)


def widening(probes: Probes) -> float:
    return probes.measured.window_after_two_pools / probes.measured.window


def direction(probes: Probes) -> Finding:
    """Each kernel answers to a straight edge of its own direction, and not to the other."""
    own = probes.measured.own_edge
    other = probes.measured.other_edge
    return check(f"{own:g} on its own edge, {other:g} on the other", other < ROUNDING < own)


def blur(probes: Probes) -> Finding:
    """The squared difference between neighbouring pixels falls."""
    left = probes.measured.roughness_left
    return check(f"{left:.0%} of the contrast between neighbours is left", left < 1)


def flip(probes: Probes) -> Finding:
    """SciPy's convolve2d, which made the figures, gives the sum of D2 for all three kernels."""
    found = probes.measured
    sobel = "change sign" if found.sobel_negated_gap < ROUNDING else "do not change sign"
    measured = f"the Sobel maps {sobel}; the blur differs by {found.blur_flip_gap:.0e}"
    if max(found.sobel_flip_gap, found.blur_flip_gap) < ROUNDING:
        return Finding(measured, Verdict.HOLDS)
    reason = "they were made with SciPy, which flips the kernel before it slides it"
    return Finding(measured, Verdict.FALSE, reason)
