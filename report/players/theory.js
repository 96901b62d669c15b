// What gradient descent on one kernel will do, as convbook/duck/theory.py works it out.
import { correlate } from "./duck.js";

const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const SWEEPS = 12; // each one about doubles the digits that are right
const dot = (a, b) => a.reduce((sum, value, n) => sum + value * b[n], 0);
const identity = () => NINE.map((i) => NINE.map((j) => Number(i === j)));

/** 2XᵀX / N. A column of X is the map of a kernel with a single 1 in it. */
function hessian(picture) {
  const columns = identity().map((kernel) => correlate(picture, kernel));
  return columns.map((a) => columns.map((b) => (2 * dot(a, b)) / a.length));
}

/** Jacobi's method: turn each pair of axes until the symmetric matrix is diagonal. */
function diagonalise(matrix) {
  const axes = identity();
  const pairs = NINE.flatMap((p) => NINE.slice(p + 1).map((q) => [p, q]));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [p, q] of pairs.filter(([i, j]) => matrix[i][j] !== 0)) {
      const angle = Math.atan((2 * matrix[p][q]) / (matrix[p][p] - matrix[q][q])) / 2 || 0;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const turn = (a, b) => [cos * a + sin * b, cos * b - sin * a];
      for (const row of matrix) [row[p], row[q]] = turn(row[p], row[q]);
      for (const rows of [matrix, axes]) {
        for (const k of NINE) [rows[p][k], rows[q][k]] = turn(rows[p][k], rows[q][k]);
      }
    }
  }
  return { curvatures: NINE.map((n) => Math.max(matrix[n][n], 0)), axes };
}

/** The loss of a picture is a bowl. Each step multiplies the error along an axis by 1 − ηλ. */
export function bowl(picture) {
  const { curvatures, axes } = diagonalise(hessian(picture));
  const steepest = Math.max(...curvatures);
  return {
    cutoff: 2 / steepest,
    hasOneBottom: Math.min(...curvatures) > 1e-10 * steepest, // above rounding
    lossAfter(steps, start, goal, stepSize) {
      const error = NINE.map((n) => start[n] - goal[n]);
      const left = axes.map(
        (axis, n) => dot(axis, error) * (1 - stepSize * curvatures[n]) ** steps,
      );
      return (
        dot(
          left.map(Math.abs),
          NINE.map((n) => Math.abs(left[n]) * curvatures[n]),
        ) / 2
      );
    },
  };
}
