"""Snakemake's own options, and mistakes in a rule or a script."""

import re
import subprocess

import pytest
from conftest import CONVBOOK, ROOT, jobs_in

OWN_DATA = ("--config", "picture=a.png", "mask=b.png", "images=c")


def test_every_rule_has_a_description(fresh):
    listed = [
        line for line in fresh.run("--list-rules", *OWN_DATA).splitlines() if line[0].islower()
    ]
    assert len(listed) > 40
    assert [line for line in listed if not re.fullmatch(r"\w+ \(.+\.\)|.*: .*", line)] == []


def test_lint_finds_only_what_the_docs_answer(fresh):
    output = fresh.run("--lint", "text", *OWN_DATA, fails=True)
    titles = set(re.findall(r"^ +\* (.*):$", output, re.MULTILINE))
    assert titles
    docs = " ".join((ROOT / "docs" / "extending.md").read_text().split())
    assert [title for title in titles if title.rstrip(".") not in docs] == []


def test_snakemakes_report_has_the_figures_and_tables(project):
    project.run("--report", "provenance.html")
    report = (project.root / "provenance.html").read_text()
    for path in [*project.results.glob("figures/*.png"), *project.results.glob("tables/*")]:
        assert path.name in report


def test_an_empty_config_file_changes_nothing(project):
    (project.root / "empty.yaml").write_text("")
    (project.root / "comments.yaml").write_text("# seeds: 3\n")
    assert project.planned("--configfile", "empty.yaml", "comments.yaml") == set()
    command = [CONVBOOK, "run", "data", "--dry-run", "--configfile", "empty.yaml"]
    assert subprocess.run(command, cwd=project.root, capture_output=True).returncode == 0


def test_a_second_config_or_configfile_is_merged(built, tmp_path):
    (tmp_path / "mine.yaml").write_text("marking: {starts: 5}")
    given = ("--config", "kernels={image: 3}", "--configfile", tmp_path / "mine.yaml")
    output = built.run("--dry-run", *given, "-C", "kernel_learning={seed: 1}")
    assert "image changed from 17 to 3" in output
    assert "marking.starts changed from 12 to 5" in output
    assert "kernel_learning.seed changed from 0 to 1" in output
    assert "replay_cnn" not in jobs_in(output)  # the first file's three epochs still stand


def test_the_slurm_pages_advice_keeps_the_profiles_limits(fresh):
    page = (ROOT / "docs" / "clusters.md").read_text()
    [advice] = re.findall(r"^  slurm_account: .*\n  slurm_partition: .*\n", page, re.MULTILINE)
    fresh.edit(
        "profiles/slurm/config.yaml", "default-resources:\n", f"default-resources:\n{advice}"
    )
    output = fresh.run("data", "--profile", "profiles/slurm", "--dry-run")
    [resources] = re.findall(r"load_digits, because .*\n +resources: (.*)", output)
    wanted = {"mem_mb=1500", "runtime=10", "slurm_account=mine", "slurm_partition=short"}
    assert set(resources.split(", ")) == wanted
    [option] = re.findall(r"`(--default-resources \w[^`]*)`", page)
    output = fresh.run("data", "--profile", "profiles/slurm", "--dry-run", *option.split())
    assert "mem_mb=1500" in output and "runtime=10" in output


def test_forcing_a_rule_reruns_it_and_what_reads_it(built):
    assert built.planned("duck", "--forcerun", "learn_kernel") >= {
        "learn_kernel",
        "plot_kernel_learning",
    }


@pytest.mark.parametrize(
    "option", [("--until", "summarise_variants"), ("--omit-from", "summarise_transfer", "plot_cnn")]
)
def test_a_build_that_is_cut_short_shows_what_it_made(project, built, option):
    output = project.run(*option, "--config", "statistics={confidence: 0.8}")
    assert jobs_in(output) == {"summarise_variants", "publish"}
    assert project.tables()["variant_summary.csv"] != built.tables()["variant_summary.csv"]
    assert "report.html is now behind" in output
    assert jobs_in(project.run(*option)) == {"publish"}
    assert project.tables() == built.tables()


def test_a_target_that_is_no_result_is_named(built):
    assert "reprot is neither a target nor a result" in built.run("reprot", fails=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("shades=settings", "size=3, shades=settings", "draw_duck.py does not take size"),
        ("shades=settings.duck.shades,", "", "draw_duck.py needs shades"),
        ('scene="<stored>/data/scene', 'duck="<stored>/data/scene', "duck must be both an output"),
        (
            "split_seed=settings",
            "dataset=1, split_seed=settings",
            "an input and a setting called dataset",
        ),
        ("data/scene.npz", "data/digits.npz", "two rules make data/digits.npz"),
        ('made_by("load_digits")', 'made_by("load")', "reads load, but there is no such rule"),
        (
            'made_by("load_digits")',
            'made_by("draw_duck")',
            "makes convbook.duck.results.Drawn, not",
        ),
    ],
)
def test_a_rule_that_does_not_fit_is_an_error(project, old, new, message):
    project.edit("workflow/rules/data.smk", old, new)
    assert message in project.run("data", fails=True)


def test_two_inputs_of_one_name_are_an_error(project):
    project.edit("workflow/rules/kernels.smk", "arrays/kernel_maps.npz", "arrays/scene.npz")
    assert "two rules make something called scene" in project.run(fails=True)


def test_a_fault_in_the_code_is_shown_at_its_place_in_the_project(project):
    project.edit("workflow/convbook/duck/drawing.py", "SIDES =", "1 / 0\nSIDES =")
    assert 'File "workflow/convbook/duck/drawing.py", line' in project.run("data", fails=True)
    project.edit("workflow/convbook/duck/drawing.py", "1 / 0", "1 /")
    assert re.search(r"drawing\.py, line \d+: invalid syntax", project.run("data", fails=True))
