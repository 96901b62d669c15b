"""The lab: its checks, its two notebooks, and a student's edits."""

import ast

import nbformat
import numpy as np
import pytest
import torch

import convbook
from convbook.digits.results import Dataset
from convbook.errors import UserError
from convbook.lab import checks, prose, source
from convbook.lab.feedback import NotYet
from convbook.pipeline import kernel
from convbook.reporting.context import Context, Handover
from convbook.reporting.page import Page

EXERCISES = {
    ast.parse(cell.text).body[0].name: cell.text
    for cell in source.cells()
    if cell.is_code and "# SOLUTION" in cell.text
}
# An exercise, a piece of its solution, a student's slip in its place, and what the check says.
SLIPS = [
    ("convolve", "* kernel)", "* kernel[::-1, ::-1])", "turned half a circle"),
    ("convolve", "picture.shape[1] - width", "picture.shape[0] - width", r"shape \(4, 4\)"),
    ("convolve", ".sum()", ".mean()", "do not average"),
    ("map_side", "2 * padding", "padding", "both sides"),
    ("map_side", "//", "/", "Round down"),
    ("map_side", " + 1", "", "first place"),
    ("max_pool", "blocks.max", "blocks.mean", "mean"),
    ("max_pool", "blocks.max", "np.abs(blocks).max", "largest size"),
    ("max_pool", "blocks.max", "blocks.clip(min=0).max", "below zero"),
    ("gradient", "2 * (", "(", "factor of 2"),
    ("gradient", "(output - target) /", "(target - output) /", "sign"),
    ("gradient", " / output.size", "", "not a sum"),
    ("cutoff", ".max()", ".min()", "steepest"),
    ("cutoff", " / len(windows)", "", "divide"),
    ("mistakes", ".softmax(dim=1)", "", "raw score"),
    ("mistakes", "softmax(dim=1)", "softmax(dim=0)", "should give"),
    ("mistakes", "descending=True", "", "not last"),
    ("features", "backbone.eval()", "pass", "training mode"),
    ("features", "no_grad", "enable_grad", "gradients would still"),
    ("balanced", 'np.argsort(turn, kind="stable")', "rng.permutation(len(labels))", "by one"),
    ("balanced", "rng.permutation(members", "np.arange(members", "every seed"),
    ("balanced", "rng.permutation", "np.random.permutation", "only with rng"),
    ("balanced", "[:size]", "[: size // 3 * 3]", "gives 18"),
    ("batches", "rng.permutation", "np.random.permutation", "only with rng"),
    ("batches", "found[:steps]", "found", "more than 8"),
    ("batches", "rng.permutation(examples)", "np.arange(examples)", "same order"),
    ("batches", "order[start : start + batch_size]", "rng.permutation(order)[:4]", "repeats"),
]


def run_cell(code):
    """As in a notebook where the convolution has been written."""
    names = {"np": np, "torch": torch, "checks": checks}
    exec(source.solved(EXERCISES["convolve"]), names)
    exec(code, names)


@pytest.mark.parametrize("name", EXERCISES)
def test_a_check_passes_the_solution_and_fails_the_blank(name):
    run_cell(source.solved(EXERCISES[name]))
    with pytest.raises(NotYet, match="returns nothing"):
        run_cell(source.blank(EXERCISES[name]))
    assert name in [exercise for exercise, *_ in SLIPS]


@pytest.mark.parametrize(("name", "right", "wrong", "advice"), SLIPS)
def test_a_check_says_what_is_wrong(name, right, wrong, advice):
    with pytest.raises(NotYet, match=advice):
        run_cell(source.solved(EXERCISES[name]).replace(right, wrong))


def test_a_solution_that_is_not_closed_is_not_handed_out():
    with pytest.raises(UserError, match="SOLUTION has no partner"):
        source.blank(EXERCISES["cutoff"].replace("    # END\n", ""))


def test_a_failed_check_stops_a_run_with_its_advice_and_without_its_code(tmp_path):
    code = "from convbook.lab.feedback import expect\nexpect('f', 1, 2, {'Count again.': 1})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    with pytest.raises(UserError):
        kernel.execute(notebook, tmp_path)
    [error] = notebook.cells[0].outputs
    assert error.traceback == ["Not yet: f gives 1, and should give 2. Count again."]


def test_a_classs_name_stays_text(results, config):
    page = Page(Handover.of(Context(settings=config.model_dump(mode="json")), results))
    examples = page.results[Dataset].examples
    examples.classes = np.array(["$x$ <b>{{ 111 * 9 }}\n```{python}", *examples.classes[1:]])
    said = prose.filled("{{ transfer.tasks(page) }}", page, solutions=False)
    assert "<span>&#36;</span>x" in said
    assert not any(piece in said for piece in ("$", "<b>", "999", "```"))


def test_the_build_runs_the_solutions_and_keeps_a_students_work(project):
    lab = project.results / "lab.ipynb"
    assert not lab.exists()
    project.run("lab")
    exercises, solutions = (
        nbformat.read(path, 4) for path in (lab, lab.with_stem("lab_solutions"))
    )
    nbformat.validate(exercises)
    outputs = [output for cell in solutions.cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    assert printed.count("Right: ") == len(EXERCISES)
    predictions = convbook.load_results(project.results).tables["cnn_predictions"]
    wrong = (predictions["label"] != predictions["predicted"]).sum()
    assert f"You find {wrong} mistakes" in printed and f"misreads {wrong} of" in lab.read_text()

    handed_out = "\n".join(cell.source for cell in exercises.cells)
    for code in EXERCISES.values():
        assert source.SOLUTION.search(code)[2].splitlines()[-1] not in handed_out
    assert not any(cell.get("outputs") for cell in exercises.cells)
    assert str(project.root) not in lab.read_text() + nbformat.writes(solutions)

    fresh = lab.read_text()
    # Snakemake deletes a file that is named as a target before any job of ours sees it.
    for number, target in enumerate(["lab", lab], 1):
        lab.write_text(f"my work, {number}")
        kept = lab.with_stem(f"lab.edited-{number}")
        assert kept.name in project.run(target)
        assert kept.read_text() == f"my work, {number}" and lab.read_text() == fresh
    assert len(list(project.results.glob("*.edited-*"))) == 2
