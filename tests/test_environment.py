"""environment.yml, pyproject.toml and the Makefile agree on what is installed."""

import shutil
import subprocess
import tomllib

import pytest
import yaml
from conftest import ROOT
from packaging.requirements import Requirement

from convbook.pipeline import quarto

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ENVIRONMENT = yaml.safe_load((ROOT / "environment.yml").read_text())


def ranges(lines):
    return {wanted.name: wanted.specifier for wanted in map(Requirement, lines)}


def test_conda_is_asked_for_the_versions_that_pip_would_accept():
    *from_conda, from_pip = ENVIRONMENT["dependencies"]
    conda = ranges(line.replace("pytorch-cpu", "torch") for line in from_conda if line != "pip")
    others = [f"python{PROJECT['requires-python']}", "quarto>={}.{}".format(*quarto.OLDEST)]
    wanted = ranges([*PROJECT["dependencies"], *others])
    assert conda == {name: wanted.get(name) for name in conda}
    assert {"torch", "torchvision", "quarto"} <= conda.keys()  # or pip would bring NVIDIA's too
    assert from_pip == {"pip": ["--editable ."]}  # which installs all the rest
    assert ENVIRONMENT["channels"] == ["conda-forge", "nodefaults"]


@pytest.mark.parametrize(
    ("target", "extras"), [("report", []), ("bench", []), ("test", ["test"]), ("lint", ["lint"])]
)
def test_make_installs_only_what_a_target_needs(tmp_path, target, extras):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    planned = subprocess.check_output(["make", "--dry-run", target], cwd=tmp_path, text=True)
    installed = [line.split()[-1] for line in planned.splitlines() if "pip install" in line]
    assert installed == [".", *(f'".[{extra}]"' for extra in extras)]
    assert set(extras) <= PROJECT["optional-dependencies"].keys()
