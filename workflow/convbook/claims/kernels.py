"""Claims about windows, sizes and pooling."""

from convbook.claims.verdicts import Finding, check, only_if
from convbook.pipeline.files import Results

ROUNDING = 1e-9


def formulas(results: Results) -> Finding:
    """The written-out sum and the size formula agree with torch on every shape tried."""
    p = results["probes"]
    measured = (
        f"{p['wrong_sizes']} of {p['shapes_tried']} sizes wrong; sums within {p['sum_gap']:.0e}"
    )
    return check(measured, p["wrong_sizes"] == 0 and p["sum_gap"] < ROUNDING)


def layer_sizes(results: Results) -> Finding:
    """The formula counts every torch layer tried, and each runs on two image sizes."""
    p = results["probes"]
    measured = f"{p['layers_miscounted']} of {p['layers_counted']} layers miscounted"
    return check(measured, p["layers_miscounted"] == 0 and p["filter_maps"] == 1)


def equivariance(results: Results) -> Finding:
    """Shifting any digit by a pixel shifts its map, up to rounding."""
    inside, border = (results["probes"][f"shift_gap_{place}"] for place in ("inside", "border"))
    measured = f"largest gap {inside:.2g} inside the map, {border:.2g} on its border"
    return only_if(
        measured, border < ROUNDING, inside < ROUNDING, "the pattern is away from the border"
    )


def pool_size(results: Results) -> Finding:
    """torch's layer has no parameters, and its output is half as wide."""
    count, factor = (results["probes"][key] for key in ("pool_parameters", "pool_shrinks_by"))
    return check(f"{count} parameters; sides divided by {factor:g}", (count, factor) == (0, 2))


def invariance(results: Results) -> Finding:
    """A one-pixel shift changes the digits' pooled edge maps less than their unpooled ones."""
    before, after = (results["probes"][key] for key in ("change_unpooled", "change_pooled"))
    return check(
        f"the change is {before:.0%} of the map's length unpooled, {after:.0%} pooled",
        after < before,
    )


def widening(results: Results) -> float:
    return results["probes"]["window_after_two_pools"] / results["probes"]["window"]


def direction(results: Results) -> Finding:
    """Each kernel answers to a straight edge of its own direction, and not to the other."""
    own, other = results["probes"]["own_edge"], results["probes"]["other_edge"]
    return check(f"{own:g} on its own edge, {other:g} on the other", other < ROUNDING < own)


def blur(results: Results) -> Finding:
    """The squared difference between neighbouring pixels falls."""
    left = results["probes"]["roughness_left"]
    return check(f"{left:.0%} of the contrast between neighbours is left", left < 1)


def flip(results: Results) -> Finding:
    """SciPy's convolve2d, which made the figures, gives the sum of D2 for all three kernels."""
    p = results["probes"]
    sobel = "change sign" if p["sobel_negated_gap"] < ROUNDING else "do not change sign"
    measured = f"the Sobel maps {sobel}; the blur differs by {p['blur_flip_gap']:.0e}"
    return check(measured, max(p["sobel_flip_gap"], p["blur_flip_gap"]) < ROUNDING)
