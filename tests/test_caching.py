"""What reruns after each kind of change, on the real workflow."""

import ast
import os
import shutil

import pytest
from conftest import RENDER, ROOT

from convbook.pipeline import fingerprint

READERS = {"judge_claims", *RENDER}
KERNEL = {"learn_kernel", "plot_kernel_learning", *READERS}
MARKING = {"mark_duck", "plot_marking", *READERS}
SUMMARIES = {"summarise_variants", "summarise_transfer", "plot_cnn", "plot_transfer", *READERS}
SWEEPS = {"sweep_transfer", "sweep_fading", "summarise_transfer", "plot_transfer", *READERS}
PLOTS = {"plot_kernels", "plot_cnn", "plot_transfer", "plot_kernel_learning", "plot_marking"}


def test_nothing_reruns_after_moving_the_project_and_touching_every_source(project):
    for folder in ("config", "report", "workflow"):
        for path in (project.root / folder).rglob("*"):
            os.utime(path)
    assert project.planned() == set()


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("report/sections/_why.qmd", "ruinous", "costly", RENDER),
        ("report/players/dom.js", "// ", "//  ", RENDER),
        ("workflow/convbook/figures/cnn.py", '"epoch"', '"pass"', {"plot_cnn", *RENDER}),
        ("workflow/convbook/figures/style.py", "7.6", "7", PLOTS | RENDER),
        ("workflow/convbook/duck/backprop.py", "1e12", "1e13", KERNEL | MARKING),
        (
            "workflow/convbook/training/stack.py",
            "2**16",
            "2**15",
            SWEEPS | SUMMARIES | {"train_variants"},
        ),
        ("workflow/convbook/pipeline/schema.py", "10_000", "20_000", set()),
        ("config/published.yaml", "0.9867", "0.9", READERS),
        ("config/config.yaml", "starts: 32", "starts: 32  # overridden by the quick config", set()),
        ("config/config.yaml", "loss_goal: 0.001", "loss_goal: 0.01", KERNEL),
        ("config/config.yaml", "confidence: 0.95", "confidence: 0.9", SUMMARIES),
        ("config/config.yaml", "repeats: 3", "repeats: 4", set()),
        ("config/config.yaml", "water: 0.35", "water: 0.3", {"draw_duck"} | KERNEL | MARKING),
        ("config/duck.txt", ".", "#", {"draw_duck"} | KERNEL | MARKING),
    ],
)
def test_an_edit_reruns_what_rests_on_it_even_under_an_old_date(project, path, old, new, expected):
    project.edit(path, old, new)
    os.utime(project.root / path, (0, 0))
    assert project.planned() == expected


def test_swapping_two_values_is_noticed(project):
    assert "replay_cnn" in project.planned("--config", "cnn={widths: [32, 16]}")


@pytest.mark.parametrize(
    ("package", "expected"), [("numba", KERNEL | MARKING), ("matplotlib", PLOTS | RENDER)]
)
def test_another_version_of_a_package(project, tmp_path, package, expected):
    (tmp_path / f"{package}-99.dist-info").mkdir()
    (tmp_path / f"{package}-99.dist-info" / "METADATA").write_text(
        f"Name: {package}\nVersion: 99\n"
    )
    assert project.planned(env={"PYTHONPATH": str(tmp_path)}) == expected


@pytest.mark.parametrize(
    ("artefact", "expected"),
    [
        ("report.html", {"publish_report"}),
        ("figures/pooling.png", {"plot_kernels", *RENDER}),
        ("tables/kernel_cutoffs.csv", KERNEL),
        ("blocks/fading_0.csv", SWEEPS - {"sweep_transfer"}),
    ],
)
def test_a_deleted_artefact(project, artefact, expected):
    (project.results / artefact).unlink()
    assert project.planned() == expected


def test_results_without_records_are_not_taken_for_current(project):
    shutil.rmtree(project.root / ".snakemake")
    assert "replay_cnn" in project.planned("--config", "cnn={epochs: 4}")


def test_more_seeds_train_only_the_new_ones(project):
    old = project.results / "blocks" / "variants_0.csv"
    dated, before = old.stat().st_mtime_ns, project.tables()["variant_runs.csv"].splitlines()
    project.run("cnn", "--config", "seeds=3")
    after = project.tables()["variant_runs.csv"].splitlines()
    assert old.stat().st_mtime_ns == dated
    assert after[: len(before)] == before
    assert len(after) == len(before) + 5


def test_one_core_gives_the_same_bytes_as_four(built, fresh):
    fresh.run("results/quick/tables/claims.csv", cores=1)
    assert fresh.tables() == built.tables()


def test_the_import_scan_finds_all_that_the_parser_does():
    for source in (ROOT / "workflow").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{source}: relative imports are not followed"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                assert {prefix + name.name for name in node.names} <= fingerprint.imports(source)
