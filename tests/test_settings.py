from operator import attrgetter

import pytest
import yaml
from conftest import ROOT

from convbook.errors import UserError
from convbook.pipeline import config as settings
from convbook.pipeline import view


def load(tmp_path, text):
    (tmp_path / "mine.yaml").write_bytes(text.encode())
    return settings.load([tmp_path / "mine.yaml"])


@pytest.mark.parametrize(
    "text",
    [
        "cnn: {learning_rate: 2e-3}",
        "cnn:\r\n  epochs: '40'\r\n",
        "\ufeffseeds: 020",
        "cnn:\n  # epochs: 3\n",
        "transfer: {sizes: [448, 200, 100, 50, 20, 10]}",
        "picture: null",
        "{device: CPU, cnn: {optimiser: Adam}}",
        "",
        "# nothing\n",
        "transfer: {source_classes: [], target_classes: null}",
    ],
)
def test_other_spellings_of_the_defaults(tmp_path, config, text):
    assert load(tmp_path, text) == config


def test_the_config_of_the_first_release_still_opens(config, monkeypatch):
    stored = ROOT / "tests" / "first_config.yaml"
    opened = settings.load([stored])
    assert opened.model_copy(update={"study": config.study}) == config
    kept = yaml.safe_load(stored.read_text())["study"]
    assert opened.study.model_dump() == config.study.model_dump() | kept
    monkeypatch.setattr(settings, "DEFAULTS", stored)  # kept in place of config/config.yaml
    assert settings.load() == opened


def test_arguments_win_and_paths_are_taken_as_typed():
    found = settings.load([], ["cnn={epochs: 7}", "seeds=3", "images=scans #2 {a}", "picture=007"])
    assert (found.cnn.epochs, found.cnn.batch_size, found.seeds) == (7, 64, 3)
    assert (found.images, found.picture) == ("scans #2 {a}", "007")


def test_a_key_may_have_dots():
    dotted = ["cnn.epochs=7", "cnn.widths=[4, 8]", "duck.shades.water=0.1", "duck.shades={sky: 1}"]
    braces = ["cnn={epochs: 7, widths: [4, 8]}", "duck={shades: {water: 0.1, sky: 1}}"]
    assert settings.load([], dotted) == settings.load([], braces) != settings.load()
    with pytest.raises(UserError, match=r"duck\.shade; did you mean duck\.shades"):
        settings.load([], ["duck.shade.water=0.1"])
    with pytest.raises(UserError, match=r"setting cnn\.epochs cannot be"):
        settings.load([], ["cnn.epochs.first=1"])


@pytest.mark.parametrize("key", ["digits.dataset", "duck.drawing", "study.weights"])
def test_a_path_under_a_dotted_key_is_taken_as_typed(key):
    path = "[old] scans #2: {a}=b"
    assert attrgetter(key)(settings.load([], [f"{key}={path}", "study.backbone=a"])) == path


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cnn: {epoch: 3}", "cnn.epoch; did you mean cnn.epochs"),
        ("zebra: 3", "unknown setting zebra; the keys there are .*results"),
        ("cnn: {epochs: yes}", "cnn.epochs cannot be 'yes': use a valid integer"),
        ("cnn: {epochs: 2.5}", "cnn.epochs"),
        ("cnn: {dropout: 1}", "cnn.dropout .* less than or equal to 0.95"),
        ("cnn:\n  learning_rate: 0,002", "cnn.learning_rate"),
        ("cnn: {learning_rate: nan}", "cnn.learning_rate"),
        ("cnn: 3", "cnn is a section"),
        ("transfer: {sizes: [10, 1000000]}", "transfer.sizes .* 100000"),
        ("cnn: {optimiser: rmsprop}", "'adam', 'adamw' or 'sgd'"),
        ("just some words", "holds no settings"),
        ("fading: {shuffled: [0,0, 0,1]}", "decimals take a point"),
        ("seeds: 1\nseeds: 2", "mine.yaml: line 2 sets seeds a second time"),
        ("results: 'a{b}'", "results"),
        ("device: gpu", "'cpu', 'cuda' or 'auto'"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, text, message):
    with pytest.raises(UserError, match=message) as error:
        load(tmp_path, text)
    assert "\n" not in str(error.value)


def test_a_bad_setting_stops_the_workflow_and_keeps_the_results(project):
    before = project.tables()
    output = project.run("--config", "cnn.epoch=3", fails=True)
    assert (
        output.splitlines()[-1] == "convbook: unknown setting cnn.epoch; did you mean cnn.epochs?"
    )
    assert "Traceback" not in output
    assert project.tables() == before


def test_the_reports_commands_run(built, visit):
    built.try_commands(visit(built.results / "report.html"))


def test_every_rules_settings_are_told_by_their_keys(built, config):
    """Or a reason to rerun would name a key that --config refuses."""
    not_settings = {"ink", "block", "quarto", "source", "form"}
    for record in view.records(built.results).values():
        for name in record.recipe.settings.keys() - not_settings:
            if not name.startswith(("context.", "settings.")):
                attrgetter(settings.key_meant_by(name))(config)
    assert settings.key_meant_by("test_share") == "digits.test_share"
    assert settings.key_meant_by("steps") == "steps"  # three sections have one
