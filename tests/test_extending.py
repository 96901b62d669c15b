"""The worked example of docs/extending.md, followed as it is written."""

import re
import subprocess
import sys

import pandas as pd
from conftest import ROOT, jobs_in

STEP = re.compile(
    r"(Write|At the end of|Under `(\S+)` in) `(\S+)`[^`]*(```+)\w+\n(.*?)\4", re.DOTALL
)


def follow(project):
    for verb, heading, name, _, code in STEP.findall((ROOT / "docs" / "extending.md").read_text()):
        path = project.root / name
        text = "" if verb == "Write" else path.read_text()
        if code in text:  # the reader has followed it in this very checkout
            continue
        if heading:
            path.write_text(text.replace(f"\n{heading}\n", f"\n{heading}\n{code}"))
        else:
            apart = "\n\n" if text and code.startswith(("@", "def ", "rule ")) else ""
            path.write_text(text + apart + code)
        yield name


def test_the_example_adds_a_setting_a_claim_and_a_figure(project, visit):
    touched = list(follow(project))
    assert all(re.search("/kernels[/.]|scripts/|config/|sections/", name) for name in touched)
    subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--config", ROOT / "pyproject.toml", "workflow"],
        cwd=project.root,
        check=True,
    )
    trained = {"replay_cnn", "train_variants", "sweep_transfer", "mark_duck"}
    assert not trained & jobs_in(project.run())
    claims = pd.read_csv(project.results / "tables" / "claims.csv").set_index("id")
    assert claims.verdict["X1"] == "false"
    page = visit(project.results / "report.html")
    assert page.locator("#X1").count() == page.locator("#fig-blur img").count() == 1
