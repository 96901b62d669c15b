import inspect
import re
from dataclasses import replace
from importlib import import_module

import judge_claims
import numpy as np
import pandas as pd
import probe_layers
import pytest
import replay_cnn
import replay_transfer
from conftest import changed

from convbook.cnn.results import SingleRun, Variants
from convbook.digits.results import Split
from convbook.duck.results import Drawn, LearnedKernel, Marked
from convbook.kernels import probes
from convbook.kernels.results import Probes
from convbook.pipeline import files
from convbook.reporting.published import read_published
from convbook.reporting.verdicts import Verdict, compare
from convbook.transfer.results import Sweeps, Tasks

TRUE = {Verdict.EXACT, Verdict.CLOSE, Verdict.HOLDS, Verdict.SAME, Verdict.CONDITIONAL}


def verdict(results, config, judge):
    entries = judge_claims.main(results, config).entries
    [found] = (entry.verdict for entry in entries if entry.stated.judge == judge)
    return found


def ledger(results, config):
    return judge_claims.main(results, config).table


def test_every_claim_has_a_row(built):
    claims = pd.read_csv(built.results / "tables" / "claims.csv")
    assert list(claims.columns) == [
        "id",
        "claim",
        "published",
        "measured",
        "verdict",
        "condition",
        "rule",
    ]
    assert set(claims.id) >= {f"D{n + 1}" for n in range(17)} | {f"K{n + 1}" for n in range(12)}
    assert claims[["measured", "rule"]].notna().all(axis=None)


def test_the_published_accuracies_come_out_of_training(project, dataset, config):
    results = project.loaded()
    tables = {
        "cnn_curves": replay_cnn.main(dataset, results[Split], config.cnn).curves,
        "transfer_published": replay_transfer.main(dataset, results[Tasks], config.cnn).runs,
    }
    for path in results.paths:
        if path.stem in tables:
            files.save(tables[path.stem], path)
    entries = judge_claims.main(results, config).entries
    assert sum(entry.stated.accuracy for entry in entries) == 12
    replayed = [entry for entry in entries if entry.stated.id in ("D11", "D13", "D14")]
    assert {entry.verdict for entry in replayed} <= {Verdict.EXACT, Verdict.CLOSE}


def test_changed_settings_are_not_tested_and_still_measured(results, config):
    rows = ledger(results, changed(config, cnn=changed(config.cnn, epochs=3)))
    row = rows.set_index("claim").loc["Test accuracy"]
    assert (row.verdict, row.condition) == (Verdict.NOT_TESTED, "the chapter has cnn.epochs 40")
    assert float(row.measured) == round(results[SingleRun].curves.test_accuracy.iloc[-1], 4)


@pytest.mark.parametrize(
    ("section", "values", "judge"),
    [
        ("marking", {"usual_step_size": 1.6}, "duck.learns"),
        ("marking", {"learned_share": 1}, "duck.other_starts"),
        ("transfer", {"steps": 1}, "transfer.curves_cross"),
        ("transfer", {"tuning_rate": 9}, "transfer.tuning_beats_frozen"),
        ("cnn", {"optimiser": "sgd"}, "cnn.stride"),
    ],
)
def test_a_choice_of_the_users_own_refutes_nothing(results, config, section, values, judge):
    assert verdict(results, config, judge) != Verdict.NOT_TESTED
    theirs = changed(config, **{section: changed(getattr(config, section), **values)})
    assert verdict(results, theirs, judge) == Verdict.NOT_TESTED


def test_another_duck_is_not_tested(results, config):
    results[Drawn].scene.mask[0, 0] = True
    assert verdict(results, config, "duck.converges") == Verdict.NOT_TESTED


def test_three_epochs_passed_off_as_forty_are_false(results, config):
    assert set(ledger(results, config).query("id == 'D14'").verdict) == {Verdict.FALSE}


@pytest.mark.parametrize(
    ("value", "expected"),
    [(0.98666, Verdict.EXACT), (0.9844, Verdict.CLOSE), (0.97, Verdict.FALSE)],
)
def test_numbers(value, expected):
    assert compare(value, "0.9867", 0.01).verdict == expected


def test_a_small_number_is_not_printed_as_zero():
    assert compare(0.018, "0.1", 0).measured == "0.02"


@pytest.mark.parametrize(
    ("name", "broken", "judge"),
    [
        ("output_size", lambda n, k, s, p: (n + p - k) // s + 1, "kernels.formulas"),
        ("shifted", lambda x: np.roll(x, 1, -1) ** 2, "kernels.equivariance"),
        ("max_pool", lambda maps: maps[..., 1:] - maps[..., :-1], "kernels.invariance"),
        ("SOBEL", probes.BLUR, "kernels.direction"),
        ("BLUR", probes.SOBEL, "kernels.blur"),
        ("count_parameters", lambda layer: 1, "kernels.layer_sizes"),
        ("count_parameters", lambda layer: 1, "kernels.pool_size"),
    ],
)
def test_a_broken_experiment_flips_its_verdict(
    results, config, dataset, monkeypatch, name, broken, judge
):
    assert verdict(results, config, judge) in TRUE
    monkeypatch.setattr(probes, name, broken)
    results[Probes].measured = probe_layers.main(dataset).measured
    assert verdict(results, config, judge) == Verdict.FALSE


PLACES = {
    "probes": (Probes, "measured"),
    "variant_gaps": (Variants, "gaps"),
    "edge_filters": (Variants, "edge_filters"),
    "transfer_crossings": (Sweeps, "crossings"),
    "transfer_gaps": (Sweeps, "gaps"),
    "fading_gaps": (Sweeps, "fading_gaps"),
    "kernel_runs": (LearnedKernel, "runs"),
    "kernel_cutoffs": (LearnedKernel, "cutoffs"),
    "marking_controls": (Marked, "controls"),
    "marking_runs": (Marked, "runs"),
}


def plant(results, name, where, values):
    kind, field = PLACES[name]
    found = getattr(results[kind], field)
    if isinstance(found, pd.DataFrame):
        chosen = (found[list(where)] == pd.Series(where)).all(axis=1)
        for column, value in values.items():
            found[column] = found[column].astype(object).mask(chosen, value).infer_objects()
    else:
        setattr(results[kind], field, replace(found, **values))


def gap(name, low, high, **where):
    return name, where, {"mean": (low + high) / 2, "low": low, "high": high}


FAR, NEAR = {"shuffled": 1}, {"shuffled": 0}
LEARNED = ("marking_runs", {}, {"outcome": "learned"})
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
    ("duck.converges", [], ("kernel_runs", {}, {"last_weight_error": 0.5})),
    ("duck.halving", [], ("kernel_runs", {"step_size": 0.1}, {"steps_to_loss": 400})),
    ("duck.settles", [], ("kernel_runs", {}, {"gradient_rises": 5})),
    ("duck.explodes", [], ("kernel_runs", {}, {"steps_to_billions": 900})),
    ("duck.cutoff", [], ("kernel_cutoffs", {}, {"observed": 0.21})),
    (
        "duck.any_image",
        [],
        ("kernel_cutoffs", {"picture": "twice the size"}, {"observed": 0.06}),
    ),
    (
        "duck.one_kernel",
        [("marking_controls", {}, {"right_to_learn": 1024})],
        ("marking_controls", {}, {"right_to_learn": 996}),
    ),
    ("duck.blind_at_the_eye", [], ("marking_controls", {}, {"one_kernel_suffices": True})),
    ("duck.linear", [], ("marking_controls", {}, {"inner_gap": 0.1})),
    ("duck.gate", [], ("marking_controls", {}, {"gradient_through_shut": 0.1})),
    (
        "duck.learns",
        [LEARNED],
        ("marking_runs", {}, {"outcome": "dead"}),
    ),
    (
        "duck.other_starts",
        [LEARNED, ("marking_controls", {}, {"map_likeness": 0.5})],
        ("marking_controls", {}, {"map_likeness": 0.99}),
    ),
    (
        "duck.other_starts",
        [LEARNED, ("marking_controls", {}, {"map_likeness": 0.5})],
        ("marking_runs", {"start": 3}, {"outcome": "dead"}),
    ),
    (
        "transfer.tuning_comes_first",
        [gap("fading_gaps", 1, 2), gap("fading_gaps", -2, -1, second="scratch", **FAR)],
        gap("fading_gaps", -2, -1, n_train=10, **NEAR),
    ),
]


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
    judges = ("transfer.tuning_comes_first", "duck.dead_relu")
    assert {verdict(results, config, judge) for judge in judges} <= TRUE
    plant(results, *gap("fading_gaps", -1, 1))
    plant(results, "marking_runs", {}, {"hidden_gradient": 1})
    assert {verdict(results, config, judge) for judge in judges} == {Verdict.INCONCLUSIVE}


def test_one_standard_cannot_both_fail_a_kernel_and_pass_a_net_that_is_no_better(results, config):
    kernel = ((results[Marked].outputs.best_kernel > 0.5) == results[Drawn].scene.mask).sum()
    runs = results[Marked].runs.query("outcome in ['learned', 'stalled']")
    needed = results[Marked].controls.right_to_learn
    assert list(runs.outcome == "learned") == list(runs.last_right >= needed)
    assert (verdict(results, config, "duck.one_kernel") == Verdict.FALSE) == (kernel >= needed)


def test_a_rule_names_every_other_verdict_that_its_judge_can_give():
    ways = {
        "conditional": r"CONDITIONAL|only_if\(|_under_each\(",
        "inconclusive": r"INCONCLUSIVE|above\(|below\(|_same\(|_far_out\(",
    }
    for name in filter(None, (claim.judge for claim in read_published().claims)):
        subject, function = name.split(".")
        judge = getattr(import_module(f"convbook.{subject}.claims"), function)
        for word, way in ways.items():
            if re.search(way, inspect.getsource(judge)):
                assert word in judge.__doc__.lower(), name


def test_no_verdict_on_distant_targets_without_one(results, config):
    results[Sweeps].fading_gaps["shuffled"] /= 5
    plant(results, *gap("fading_gaps", 1, 2))
    assert verdict(results, config, "transfer.scratch_wins_far_out") == Verdict.INCONCLUSIVE
