"""The Python that `convbook watch` keeps ready. Most tests of the workflow also run jobs in it."""

import os
import shlex
import signal
import subprocess
from ast import literal_eval
from contextlib import closing

import psutil
import pytest
from conftest import has_ended, wait_for

from convbook.editing.watch.warm_python import WarmPython
from convbook.pipeline.plan import PYTHON_VARIABLE

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not psutil.LINUX, reason="only Linux forks")]


@pytest.fixture
def start(tmp_path):
    def started(python, code, **variables):
        wait_for(python.address.exists)
        (tmp_path / "mine.py").write_text(f"import os, sys\n{code}")
        return subprocess.Popen(
            [*shlex.split(python.variables[PYTHON_VARIABLE]), "-Pum", "mine", "two words"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": ".", "OMP_NUM_THREADS": "1"} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return started


def is_warm(start, python, **variables):
    printed, _ = start(python, "print('torch' in sys.modules)", **variables).communicate()
    return literal_eval(printed)


@pytest.mark.parametrize(
    "code",
    [
        "print(__name__, sys.argv[1:], os.getcwd(), os.environ['MINE'])",
        "print('convbook' in sys.modules, len(os.listdir('/proc/self/task')))",
        "sys.exit('a cause')",
        "sys.exit(3)",
        "os.kill(os.getpid(), 9)",
    ],
)
def test_a_job_ends_as_in_a_python_of_its_own(start, warm_python, code):
    warm, usual = (start(warm_python, code, MINE="é", OMP_NUM_THREADS=n) for n in "12")
    assert (warm.communicate(), warm.wait()) == (usual.communicate(), usual.wait())


def test_a_job_with_more_threads_or_from_a_cluster_starts_as_usual(start, warm_python):
    assert is_warm(start, warm_python)
    assert not is_warm(start, warm_python, OMP_NUM_THREADS="2")
    assert not is_warm(start, warm_python, SLURM_JOB_ID="0")


def test_unseeded_draws_differ_between_jobs(start, warm_python):
    code = "import numpy, torch; print(numpy.random.rand(), torch.rand(1).item())"
    draws = [start(warm_python, code).communicate()[0].split() for _ in range(2)]
    assert len({*draws[0], *draws[1]}) == 4


def test_stopping_the_stand_in_stops_the_job(start, warm_python):
    client = start(warm_python, "print(os.getpid()); import time; time.sleep(600)")
    job = psutil.Process(int(client.stdout.readline()))
    assert job.pid != client.pid
    client.send_signal(signal.SIGTERM)
    wait_for(lambda: has_ended(job))


def test_no_job_gets_a_library_from_before_an_upgrade(start, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with closing(WarmPython()) as python:
        python.prepare()
        assert is_warm(start, python)
        (tmp_path / "torch-99.dist-info").mkdir()
        assert not is_warm(start, python)
        assert python.server.wait(60) == 0  # so the next `prepare` starts another
