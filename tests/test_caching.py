"""What reruns after each kind of change, on the real workflow: the table in docs/stages.md."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import RENDER, jobs_in

READERS = {"judge_claims", *RENDER}
KERNEL = {"learn_kernel", "plot_kernel_learning", *READERS}
MARKING = {"mark_duck", "plot_marking", *READERS}
DUCK = {"draw_duck"} | KERNEL | MARKING
TRANSFER_SUMMARY = {"summarise_transfer", "plot_transfer", *READERS}
CNN_SUMMARY = {"summarise_variants", "plot_cnn", *READERS}
SEEDS = {"train_variants", "sweep_transfer", "sweep_fading"} | TRANSFER_SUMMARY | CNN_SUMMARY
REPLAYS = {"replay_cnn", "check_figure", "replay_transfer", "plot_cnn", "plot_transfer", *READERS}
LIBRARY = "workflow/convbook"


def plots(project):
    return {path.stem for path in (project.results / "recipes").glob("plot_*")}


def test_nothing_reruns_after_moving_the_project_and_touching_every_file(project):
    for path in project.root.rglob("*"):
        os.utime(path)
    assert project.planned() == set()
    shutil.rmtree(project.root / ".snakemake")
    assert "Nothing to be done" in project.run()


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("report/sections/_why.qmd", "ruinous", "costly", RENDER),
        ("report/players/layers.js", "0.01", "0.02", {"check_figure", *RENDER}),
        (f"{LIBRARY}/cnn/figures.py", '"accuracy")', '"score")', {"plot_cnn", *RENDER}),
        (f"{LIBRARY}/duck/backprop.py", "float32(0.5)", "float32(0.6)", KERNEL | MARKING),
        (f"{LIBRARY}/training/lanes/trainer.py", "12_000", "6_000", SEEDS | {"check_trainers"}),
        (f"{LIBRARY}/cnn/net.py", "# 128", "# which the page quotes", RENDER),
        (f"{LIBRARY}/cnn/net.py", "ReLU", "Tanh", SEEDS | REPLAYS),
        (f"{LIBRARY}/cnn/claims.py", "less than one point", "under a point", READERS),
        ("config/published.yaml", "0.9867", "0.9", READERS),
        ("config/config.yaml", "loss_goal: 0.001", "loss_goal: 0.01", KERNEL),
        ("config/duck.txt", ".", "#", DUCK),
    ],
)
def test_an_edit_reruns_what_rests_on_it_even_under_an_old_date(project, path, old, new, expected):
    project.edit(path, old, new)
    os.utime(project.root / path, (0, 0))
    assert project.planned() == expected


def test_restyling_retrains_nothing(project):
    project.edit(f"{LIBRARY}/reporting/style.py", "7.6", "7")
    assert project.planned() == plots(project) | RENDER


def test_comments_docstrings_and_formatting_rerun_nothing(project):
    project.edit(f"{LIBRARY}/cnn/anatomy.py", "# never trained", "# not trained")
    project.edit(f"{LIBRARY}/cnn/anatomy.py", "The head begins", "The top begins")
    project.edit(f"{LIBRARY}/cnn/claims.py", "Claims about", "What is said of")
    project.edit(f"{LIBRARY}/transfer/claims.py", "The verdict under equal", "A helper: equal")
    project.edit("workflow/rules/duck.smk", "Learn the edge", "Find the edge")
    project.edit("config/published.yaml", "# What the two", "# All that the two")
    project.edit("config/config.yaml", "starts: 32", "starts: 33")  # the quick config has its own
    project.edit("config/config.yaml", "repeats: 3", "repeats: 4")  # of a study
    narrower = ["--line-length", "60", "--config", "format.quote-style='single'"]
    unquoted = ["--exclude", "**/cnn/net.py,**/training/plain.py"]  # which the page shows
    subprocess.run(
        [sys.executable, "-m", "ruff", "format", *narrower, *unquoted, "workflow"],
        cwd=project.root,
        check=True,
    )
    assert project.planned() == set()


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("cnn={seed: 1}", REPLAYS),
        ("cnn={epochs: 4}", (SEEDS | REPLAYS) - {"sweep_fading"}),
        ("cnn={widths: [32, 16]}", SEEDS | REPLAYS),
        ("statistics={confidence: 0.9}", TRANSFER_SUMMARY | CNN_SUMMARY),
        ("statistics={resamples: 500}", TRANSFER_SUMMARY),
        ("transfer={curve_size: 10}", {"sweep_transfer"} | TRANSFER_SUMMARY),
        ("fading={sizes: [10]}", {"check_sizes", "sweep_fading"} | TRANSFER_SUMMARY),
        (
            "digits={test_share: 0.3}",
            {"split_digits", "replay_cnn", "check_figure", "train_variants"} | CNN_SUMMARY,
        ),
        ("bit_depth=12", RENDER),  # the page gives the command that rebuilds it
    ],
)
def test_a_setting_reruns_only_the_rules_that_use_it(built, setting, expected):
    assert built.planned("--config", setting) == expected


def test_a_second_folder_shares_all_that_it_can_and_going_back_is_free(project, built):
    water = "duck={shades: {water: 0.1}}"
    assert jobs_in(project.run("--config", "results=results/mine", water)) == DUCK
    assert project.tables() == built.tables()
    assert jobs_in(project.run("duck", "--config", water)) == {"publish"}
    assert project.tables()["kernel_runs.csv"] != built.tables()["kernel_runs.csv"]
    assert jobs_in(project.run()) == {"publish"}
    assert project.tables() == built.tables()


def test_going_back_to_an_earlier_commit_is_free(project, built):
    project.edit(f"{LIBRARY}/duck/kernel.py", "normal(0, 0.1, 9)", "normal(0, 0.2, 9)")
    assert "learn_kernel" in jobs_in(project.run("duck"))
    project.edit(f"{LIBRARY}/duck/kernel.py", "normal(0, 0.2, 9)", "normal(0, 0.1, 9)")
    assert jobs_in(project.run()) == {"publish"}
    assert project.tables() == built.tables()


def test_edited_or_deleted_results_come_back_from_the_store(project, built):
    with (project.results / "tables" / "claims.csv").open("r+") as ledger:
        ledger.write("mine")
    (project.results / "figures" / "pooling.png").unlink()
    output = project.run()
    assert jobs_in(output) == {"publish"}
    assert "pooling.png, like 1 more, differs from the stored result" in output
    shutil.rmtree(project.root / "results")
    assert jobs_in(project.run()) == {"publish"}
    assert project.tables() == built.tables()


def test_more_seeds_train_only_the_new_ones_and_fewer_leave_no_block_behind(project):
    before = project.tables()["variant_runs.csv"].splitlines()
    output = project.run("cnn", "--config", "seeds=3")
    assert "train_variants_1, because" in output
    assert "train_variants_0, because" not in output
    after = project.tables()["variant_runs.csv"].splitlines()
    assert after[: len(before)] == before
    assert len(after) == len(before) + 5
    assert (project.results / "blocks" / "variants_1.csv").exists()
    project.run()
    assert not (project.results / "blocks" / "variants_1.csv").exists()


def test_one_core_and_one_seed_a_job_give_the_same_bytes(built, project):
    for step in ("replay_cnn", "mark_duck"):
        project.forget(step)
    output = project.run("results/quick/tables/claims.csv", "--config", "seeds_per_job=1", cores=1)
    assert jobs_in(output) >= {"replay_cnn", "mark_duck", "train_variants", "sweep_transfer"}
    assert project.tables() == built.tables()


def test_a_dry_run_gives_its_reasons_in_words(project):
    project.edit("report/sections/_cnn.qmd", "Real training", "True training")
    output = project.run("--dry-run")
    assert "render_report, because report/sections/_cnn.qmd changed\n" in output
    assert len(output) < 2000
    output = project.run("--dry-run", "--config", "cnn={epochs: 5}")
    assert "replay_cnn, because cnn.epochs changed from 3 to 5\n" in output
    assert "summarise_variants, because the result of train_variants_0 changed\n" in output


def test_a_stage_says_when_it_leaves_the_report_behind(project):
    behind = "report.html is now behind its tables"
    assert behind not in project.run("kernels")
    assert behind not in project.run("kernels", "report", "-n", "--config", "kernels={image: 3}")
    for _ in ("made now", "nothing to do"):
        assert behind in project.run("kernels", "--config", "kernels={image: 3}")
    assert behind not in project.run("kernels")
