"""tests/format_1 holds two tiny models with random weights, and what version 0.2.0 answered."""

import io
import subprocess

import pandas as pd
import pytest
from conftest import CONVBOOK, ROOT

KEPT = ROOT / "tests" / "format_1"


@pytest.mark.parametrize("regime", ["scratch", "fine_tuned"])
def test_a_model_of_format_1_gives_the_answers_that_it_gave(regime):
    printed = subprocess.check_output([CONVBOOK, "predict", regime, "images"], cwd=KEPT)
    found, kept = pd.read_csv(io.BytesIO(printed)), pd.read_csv(KEPT / f"{regime}.csv")
    pd.testing.assert_frame_equal(found, kept, atol=2e-4)
