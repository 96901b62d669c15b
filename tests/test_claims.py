from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
import replay_cnn
import replay_transfer
import yaml
from conftest import ROOT
from probe_layers import main as probe_layers

from convbook.claims import ledger
from convbook.claims.verdicts import Verdict, compare
from convbook.digits import probes
from convbook.pipeline.files import Results

PUBLISHED = yaml.safe_load((ROOT / "config" / "published.yaml").read_bytes())
TRUE = {Verdict.EXACT, Verdict.CLOSE, Verdict.HOLDS, Verdict.SAME, Verdict.CONDITIONAL}


@pytest.fixture
def results(built):
    return Results(built.results.glob("[adt]*/*"))


def verdict(results, config, judge):
    claims = [claim for claim in PUBLISHED["claims"] if claim.get("judge") == judge]
    return ledger.build({**PUBLISHED, "claims": claims}, results, config).verdict.item()


def test_every_claim_has_a_row(built):
    claims = pd.read_csv(built.results / "tables" / "claims.csv")
    assert list(claims.columns[:5]) == ["id", "claim", "published", "measured", "verdict"]
    assert set(claims.id) == {f"D{n + 1}" for n in range(17)} | {f"K{n + 1}" for n in range(12)}
    assert claims[["measured", "rule"]].notna().all(axis=None)


def test_the_published_accuracies_come_out_of_training(results, digits, config):
    results["cnn_curves"] = replay_cnn.main(digits, config["cnn"])["curves"]
    results["transfer_published"] = replay_transfer.main(digits, config["cnn"])["runs"]
    rows = ledger.build(PUBLISHED, results, config).query("id in ('D11', 'D13', 'D14')")
    assert rows.claim.str.contains("accuracy").sum() == 12
    assert set(rows.verdict) <= {Verdict.EXACT, Verdict.CLOSE}


def test_changed_settings_are_not_tested_and_still_measured(results, config):
    changed = deepcopy(config)
    changed["cnn"]["epochs"] = 3
    row = ledger.build(PUBLISHED, results, changed).set_index("claim").loc["Test accuracy"]
    assert (row.verdict, row.condition) == (Verdict.NOT_TESTED, "the chapter has cnn.epochs 40")
    assert float(row.measured) == round(results["cnn_curves"].test_accuracy.iloc[-1], 4)


def test_another_duck_is_not_tested(results, config):
    results["scene"]["mask"][0, 0] = True
    assert verdict(results, config, "kernel_learning.converges") == Verdict.NOT_TESTED


def test_three_epochs_passed_off_as_forty_are_false(results, config):
    rows = ledger.build(PUBLISHED, results, config).query("id == 'D14'")
    assert set(rows.verdict) == {Verdict.FALSE}


@pytest.mark.parametrize(
    ("value", "expected"),
    [(0.98666, Verdict.EXACT), (0.9844, Verdict.CLOSE), (0.97, Verdict.FALSE)],
)
def test_numbers(value, expected):
    assert compare(value, "0.9867", 0.01).verdict == expected


@pytest.mark.parametrize(
    ("name", "broken", "judge"),
    [
        ("output_size", lambda n, k, s, p: (n + p - k) // s + 1, "kernels.formulas"),
        ("shifted", lambda x: np.roll(x, 1, -1) ** 2, "kernels.equivariance"),
        ("max_pool", lambda maps: maps[..., 1:] - maps[..., :-1], "kernels.invariance"),
        ("KERNELS", dict(reversed(probes.KERNELS.items())), "kernels.direction"),
        ("KERNELS", dict(reversed(probes.KERNELS.items())), "kernels.blur"),
        ("count_parameters", lambda layer: 1, "kernels.layer_sizes"),
        ("count_parameters", lambda layer: 1, "kernels.pool_size"),
    ],
)
def test_a_broken_experiment_flips_its_verdict(
    results, config, digits, monkeypatch, name, broken, judge
):
    assert verdict(results, config, judge) in TRUE
    monkeypatch.setattr(probes, name, broken)
    results["probes"] = probe_layers(digits)["probes"]
    assert verdict(results, config, judge) == Verdict.FALSE


def gap(name, low, high, **where):
    return name, where, {"mean": (low + high) / 2, "low": low, "high": high}


FAR, NEAR = {"shuffled": 1}, {"shuffled": 0}
# A judge, evidence for its claim, and the change that turns the evidence against it.
EVIDENCE = [
    (
        "kernels.flip",
        [("probes", {}, {"sobel_flip_gap": 0})],
        ("probes", {}, {"sobel_flip_gap": 1}),
    ),
    ("cnn.stride", [gap("variant_gaps", -0.005, 0)], gap("variant_gaps", -0.05, -0.02)),
    (
        "cnn.geometry",
        [gap("variant_gaps", -0.005, -0.001)],
        gap("variant_gaps", -0.05, -0.02, first="dense_shuffled"),
    ),
    ("cnn.edge_filters", [gap("edge_filters", 3, 4)], gap("edge_filters", -2, -1, state="gained")),
    (
        "transfer.curves_cross",
        [("transfer_crossings", {}, {"answer": "crosses"})],
        ("transfer_crossings", {}, {"answer": "no crossing"}),
    ),
    (
        "transfer.pays_when_few",
        [gap("transfer_gaps", -2, -1), gap("transfer_gaps", 1, 2, protocol="epochs")],
        gap("transfer_gaps", -2, -1),
    ),
    ("transfer.tuning_beats_frozen", [gap("fading_gaps", 1, 2)], gap("fading_gaps", -2, -1, **FAR)),
    (
        "transfer.tuning_needs_data",
        [gap("fading_gaps", 3, 4), gap("fading_gaps", 1, 2, n_train=10)],
        gap("fading_gaps", 5, 6, n_train=10),
    ),
    (
        "transfer.fades",
        [gap("fading_gaps", 3, 4), gap("fading_gaps", 1, 2, **FAR)],
        gap("fading_gaps", 5, 6, **FAR),
    ),
    (
        "transfer.scratch_wins_far_out",
        [gap("fading_gaps", -2, -1)],
        gap("fading_gaps", 1, 2, first="frozen"),
    ),
    ("kernel_learning.converges", [], ("kernel_runs", {}, {"last_weight_error": 0.5})),
    ("kernel_learning.halving", [], ("kernel_runs", {"step_size": 0.1}, {"steps_to_loss": 400})),
    ("kernel_learning.settles", [], ("kernel_runs", {}, {"gradient_rises": 5})),
    ("kernel_learning.explodes", [], ("kernel_runs", {}, {"steps_to_billions": 900})),
    ("kernel_learning.cutoff", [], ("kernel_cutoffs", {}, {"observed": 0.21})),
    (
        "kernel_learning.any_image",
        [],
        ("kernel_cutoffs", {"picture": "twice the size"}, {"observed": 0.06}),
    ),
    ("marking.one_kernel", [], ("marking_controls", {}, {"one_kernel_suffices": True})),
    ("marking.linear", [], ("marking_controls", {}, {"inner_gap": 0.1})),
    ("marking.gate", [], ("marking_controls", {}, {"gradient_through_shut": 0.1})),
    (
        "marking.learns",
        [("marking_runs", {}, {"outcome": "learned"})],
        ("marking_runs", {}, {"outcome": "dead"}),
    ),
    (
        "marking.other_starts",
        [("marking_controls", {}, {"map_likeness": 0.5})],
        ("marking_controls", {}, {"map_likeness": 0.99}),
    ),
]


def plant(results, name, where, values):
    if isinstance(results[name], dict):
        results[name].update(values)
        return
    table = results[name]
    table.loc[(table[list(where)] == pd.Series(where)).all(axis=1), list(values)] = list(
        values.values()
    )


@pytest.mark.parametrize(("judge", "support", "refutation"), EVIDENCE, ids=[e[0] for e in EVIDENCE])
def test_a_verdict_follows_its_evidence(results, config, judge, support, refutation):
    for change in support:
        plant(results, *change)
    assert verdict(results, config, judge) in TRUE
    plant(results, *refutation)
    assert verdict(results, config, judge) == Verdict.FALSE


def test_claims_that_something_can_happen_are_inconclusive_until_it_does(results, config):
    plant(results, *gap("fading_gaps", 1, 2))
    plant(results, "marking_runs", {}, {"dead_layer": 2, "hidden_gradient": 0, "last_right": 735})
    judges = ("transfer.tuning_comes_first", "marking.dead_relu")
    assert {verdict(results, config, judge) for judge in judges} <= TRUE
    plant(results, *gap("fading_gaps", -1, 1))
    plant(results, "marking_runs", {}, {"hidden_gradient": 1})
    assert {verdict(results, config, judge) for judge in judges} == {Verdict.INCONCLUSIVE}


def test_no_verdict_on_distant_targets_without_one(results, config):
    results["fading_gaps"]["shuffled"] /= 5
    plant(results, *gap("fading_gaps", 1, 2))
    assert verdict(results, config, "transfer.scratch_wins_far_out") == Verdict.INCONCLUSIVE
