"""Forward, loss, backward and step, written out and compiled by Numba.

A map is stored flat: its rows end to end with one zero between them, and a margin of zeros on
either side. The pixel below p is then p + pitch and the padding is already there, so sliding a
window is one straight loop that the processor runs eight pixels at a time.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from convbook.pipeline.compiling import for_compiled_code, for_python

WIDTHS = (1, 4, 4, 1)  # maps before and after each layer

# Sums may be reordered, but NaN and infinity keep their meaning. Without inlining, a call may
# reach another caller's copy of a helper, and round differently once loaded from the cache.
_OPTIONS = dict(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy", forceinline=True)
compiled = for_python(**_OPTIONS, nogil=True)  # so that runs can share the cores
inner = for_compiled_code(**_OPTIONS)

Map: TypeAlias = np.ndarray
Maps: TypeAlias = np.ndarray
Vector: TypeAlias = np.ndarray
Triple = tuple[float, float, float]


class Course(NamedTuple):
    rate: float
    steps: int
    blown_up: float  # the loss at which a run stops early


class Grid(NamedTuple):
    """Where a picture's pixels lie in a flat map."""

    pitch: int  # from one row to the next
    first: int  # the first pixel
    span: int  # the stretch that holds all the pixels

    @classmethod
    def of(cls, picture: np.ndarray) -> "Grid":
        rows, pitch = picture.shape[0], picture.shape[1] + 1
        return cls(pitch, -(-(pitch + 1) // 8) * 8, -(-rows * pitch // 8) * 8)

    def flatten(self, picture: np.ndarray) -> Map:
        flat = np.zeros(2 * self.first + self.span, picture.dtype)
        self.unflatten(flat, len(picture))[:] = picture
        return flat

    def unflatten(self, maps: Maps, rows: int) -> np.ndarray:
        pixels = maps[..., self.first : self.first + rows * self.pitch]
        return pixels.reshape(*maps.shape[:-1], rows, self.pitch)[..., :-1]


@inner
def pixels(flat: Map, grid: Grid) -> Vector:
    return flat[grid.first : grid.first + grid.span]


@inner
def window_row(flat: Map, u: int, grid: Grid) -> Vector:
    """Row u of the window around pixel p is elements p, p + 1 and p + 2 of this."""
    return flat[grid.first + (u - 1) * grid.pitch - 1 :]


@inner
def three(values: Vector, at: int) -> Triple:
    return values[at], values[at + 1], values[at + 2]


@inner
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inner
def add_scaled(total: Triple, scale: float, a: Triple) -> Triple:
    return total[0] + scale * a[0], total[1] + scale * a[1], total[2] + scale * a[2]


@inner
def slide(source: Map, kernel: Vector, target: Map, grid: Grid) -> None:
    """Add one kernel's map of `source` to `target`."""
    top, middle, low = three(kernel, 0), three(kernel, 3), three(kernel, 6)
    a, b, c = window_row(source, 0, grid), window_row(source, 1, grid), window_row(source, 2, grid)
    out = pixels(target, grid)
    for p in range(grid.span):
        out[p] += dot(top, three(a, p)) + dot(middle, three(b, p)) + dot(low, three(c, p))


@inner
def slide_four(source: Map, kernels: Maps, targets: Maps, grid: Grid) -> None:
    """`slide` for four kernels. Reading each window once for all four is twice as fast."""
    a, b = pixels(targets[0], grid), pixels(targets[1], grid)
    c, d = pixels(targets[2], grid), pixels(targets[3], grid)
    for u in range(3):
        row = window_row(source, u, grid)
        ka, kb = three(kernels[0], 3 * u), three(kernels[1], 3 * u)
        kc, kd = three(kernels[2], 3 * u), three(kernels[3], 3 * u)
        for p in range(grid.span):
            window = three(row, p)
            a[p] += dot(ka, window)
            b[p] += dot(kb, window)
            c[p] += dot(kc, window)
            d[p] += dot(kd, window)


@inner
def blame_four(source: Map, gradients: Maps, result: Maps, grid: Grid) -> None:
    """Four kernels' gradients: for each weight, the sum of G times the pixel that it met."""
    ga, gb = pixels(gradients[0], grid), pixels(gradients[1], grid)
    gc, gd = pixels(gradients[2], grid), pixels(gradients[3], grid)
    for u in range(3):
        row = window_row(source, u, grid)
        a = b = c = d = three(source, 0)  # the margin: zeros of the maps' own precision
        for p in range(grid.span):
            window = three(row, p)
            a, b = add_scaled(a, ga[p], window), add_scaled(b, gb[p], window)
            c, d = add_scaled(c, gc[p], window), add_scaled(d, gd[p], window)
        for v in range(3):
            result[0, 3 * u + v], result[1, 3 * u + v] = a[v], b[v]
            result[2, 3 * u + v], result[3, 3 * u + v] = c[v], d[v]


@inner
def total(flat: Map) -> float:
    result = flat[0]
    for p in range(1, len(flat)):
        result += flat[p]
    return result


@compiled
def squared_error(output: Map, target: Map, counted: Map, gradient: Map) -> float:
    """The mean squared error over the counted pixels. Writes each output's gradient, G."""
    loss, scale = gradient[0], gradient.dtype.type(2 / total(counted))
    for p in range(len(output)):
        error = (output[p] - target[p]) * counted[p]
        loss += error * error
        gradient[p] = scale * error
    return loss * scale / 2


@compiled
def train_kernel(
    kernel: Vector, picture: Map, target: Map, counted: Map, grid: Grid, course: Course
) -> tuple[Vector, Maps, Maps]:
    """Loss, weights and gradients before each step and after the last, or until it blows up."""
    steps = course.steps
    losses, kernels = np.zeros(steps + 1), np.zeros((steps + 1, 9))
    gradients = np.zeros((steps + 1, 9))
    output, g = np.zeros(len(picture)), np.zeros(len(picture))
    for step in range(steps + 1):
        output.fill(0)
        slide(picture, kernel, output, grid)  # forward
        loss = squared_error(output, target, counted, g)  # loss
        losses[step] = loss
        for weight in range(9):  # backward
            met = window_row(picture, weight // 3, grid)[weight % 3 :]
            blame = 0.0
            slopes = pixels(g, grid)
            for p in range(grid.span):
                blame += slopes[p] * met[p]
            kernels[step, weight], gradients[step, weight] = kernel[weight], blame
            kernel[weight] -= course.rate * blame  # step
        if not loss < course.blown_up:
            break
    return losses[: step + 1], kernels[: step + 1], gradients[: step + 1]


@compiled
def layers(weights: Vector) -> tuple[Maps, Vector, Maps, Vector, Maps, Vector]:
    """Views of the net's kernels and biases. The middle kernels are [input, output, 9]."""
    w = weights
    first, middle, last = w[:36].reshape(4, 9), w[40:184].reshape(4, 4, 9), w[188:224].reshape(4, 9)
    return first, w[36:40], middle, w[184:188], last, w[224:]


@inner
def activate(maps: Maps, biases: Vector, inside: Map, relu: bool) -> None:
    """Add the bias, apply ReLU, and restore the zero padding."""
    floor = maps.dtype.type(0 if relu else -np.inf)
    for m in range(len(maps)):
        flat, bias = maps[m], biases[m]
        for p in range(len(flat)):
            flat[p] = max(flat[p] + bias, floor) * inside[p]


@inner
def gate(gradients: Maps, maps: Maps, inside: Map, relu: bool, bias_gradients: Vector) -> None:
    """Backward through `activate`: a gradient passes only where ReLU let the value through."""
    for m in range(len(maps)):
        g, flat = gradients[m], maps[m]
        zero = passed = inside[0]
        for p in range(len(g)):
            g[p] *= inside[p] if flat[p] > zero or not relu else zero
            passed += g[p]
        bias_gradients[m] = passed


@compiled
def forward(weights: Vector, picture: Map, inside: Map, grid: Grid, relu: bool, maps: Maps) -> None:
    """Fill `maps` with the four maps of layer 1, the four of layer 2, and the output."""
    k1, b1, k2, b2, k3, b3 = layers(weights)
    maps.fill(0)
    slide_four(picture, k1, maps[:4], grid)
    activate(maps[:4], b1, inside, relu)
    for i in range(4):
        slide_four(maps[i], k2[i], maps[4:8], grid)
    activate(maps[4:8], b2, inside, relu)
    for i in range(4):
        slide(maps[4 + i], k3[i], maps[8], grid)
    activate(maps[8:], b3, inside, np.bool_(False))


@inner
def turn(kernels: Maps, result: Maps) -> Maps:
    for k in range(4):
        for weight in range(9):
            result[k, weight] = kernels[k, 8 - weight]
    return result


@compiled
def backward(
    weights: Vector, picture: Map, inside: Map, grid: Grid, relu: bool, maps: Maps, g: Maps
) -> Vector:
    """From the output's gradient g[8], fill in the rest of `g` and return each weight's gradient.

    A gradient travels back through a kernel by sliding that kernel turned by half a circle.
    """
    _, _, k2, _, k3, _ = layers(weights)
    result, spare = np.empty_like(weights), np.empty_like(k3)
    dk1, db1, dk2, db2, dk3, db3 = layers(result)
    g[:8].fill(0)
    db3[0] = total(g[8])
    blame_four(g[8], maps[4:8], spare, grid)  # with the roles swapped, these come out turned
    turn(spare, dk3)
    slide_four(g[8], turn(k3, spare), g[4:8], grid)
    gate(g[4:8], maps[4:8], inside, relu, db2)
    for i in range(4):
        blame_four(maps[i], g[4:8], dk2[i], grid)
        slide_four(g[4 + i], turn(k2[:, i], spare), g[:4], grid)
    gate(g[:4], maps[:4], inside, relu, db1)
    blame_four(picture, g[:4], dk1, grid)
    return result


@inner
def count_wrong(output: Map, target: Map, inside: Map) -> np.float32:
    half = np.float32(0.5)
    wrong = np.float32(0)
    for p in range(len(output)):
        wrong += inside[p] if (output[p] > half) != (target[p] > half) else inside[0]
    return wrong


@inner
def descend(weights: Vector, gradient: Vector, rate: float) -> bool:
    """Take one step, and say whether it moved any weight."""
    moved = False
    for w in range(len(weights)):
        before = weights[w]
        weights[w] -= rate * gradient[w]
        moved |= weights[w] != before
    return moved


@compiled
def train_net(
    weights: Vector, picture: Map, target: Map, inside: Map, grid: Grid, relu: bool, course: Course
) -> tuple[Maps, Vector]:
    """Train to the end of the course, or until the loss blows up.

    Returns a row for every step (loss, pixels right, and the sum of each hidden layer's maps),
    and the weights at the last of them.
    """
    history = np.zeros((course.steps + 1, 4), np.float32)
    last = np.empty_like(weights)
    maps, g = np.zeros((9, len(picture)), np.float32), np.zeros((9, len(picture)), np.float32)
    steps = 0
    moving = True
    for step in range(course.steps + 1):
        if moving:
            forward(weights, picture, inside, grid, relu, maps)
            loss = squared_error(maps[8], target, inside, g[8])
            if not loss < course.blown_up:
                break
            for w in range(len(weights)):
                last[w] = weights[w]
            right = total(inside) - count_wrong(maps[8], target, inside)
            activity = total(maps[:4].ravel()), total(maps[4:8].ravel())
            gradient = backward(weights, picture, inside, grid, relu, maps, g)
            # A dead net soon stops moving, and then every further step would be the same.
            moving = descend(weights, gradient, np.float32(course.rate))
        history[step, 0], history[step, 1] = loss, right
        history[step, 2], history[step, 3] = activity
        steps += 1
    return history[:steps], last
