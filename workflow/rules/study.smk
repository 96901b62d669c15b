import os
import shlex
from functools import cache

from convbook.pipeline.places import folder_name
from convbook.study.pretrained import choice
from convbook.study.reading.source import detail_of, read_folder
from convbook.study.settings import Encoding, Freezing, Scratching, Splitting, Training, Tuning

STUDY = settings.study
THERE = dict(stored=shelf("study"))
FOLDER = settings.images and Path(settings.results, "studies", folder_name(settings.images))
CONFIDENCE = settings.statistics.confidence
REPEATS_AT_ONCE = min(max(STUDY.repeats, 3), 4)  # each holds a net and its gradients
# These are worked out only if a study is asked for.
LABELS = cache(lambda: settings.labels and user_file("labels", settings.labels))
IMAGES = cache(
    lambda: read_folder(settings.images, settings.results, LABELS(), settings.label_column)
)
DETAIL = cache(lambda: detail_of(IMAGES()))


rule fetch_backbone:
    """Download the pretrained backbones, or read one from a file."""
    output:
        specs="<stored>/private/backbone_specs.json",
        weights="<stored>/private/backbones.safetensors",
        graphs="<stored>/private/graphs.safetensors",
    log:
        LOG,
    pathvars:
        **THERE,
    localrule: True
    params:
        **script(
            "fetch_backbone",
            wanted=lambda: choice.wanted(STUDY, DETAIL()),
            file=lambda: STUDY.weights and user_file("study.weights", STUDY.weights),
        ),
    message:
        WHY
    shell:
        RUN


rule encode_images:
    """Decode and embed each image that was not seen before."""
    input:
        backbones=made_by("fetch_backbone"),
    output:
        features="<stored>/private/features.npy",
        pixels="<stored>/private/pixels.npy",
        small="<stored>/private/small.npy",
        contents="<stored>/private/contents.json",
    log:
        LOG,
    pathvars:
        **THERE,
    threads: 8
    resources:
        **gpu(STUDY.device),
    params:
        **script(
            "encode_images",
            images=IMAGES,
            detail=DETAIL,
            study=STUDY.only(Encoding),
            bit_depth=settings.bit_depth,
            earlier=Earlier(but_for="images"),
        ),
    message:
        WHY
    shell:
        RUN


rule find_relatives:
    """Compare each pair of similar images that was not compared before."""
    input:
        encoded=made_by("encode_images"),
    output:
        pairs="<stored>/private/pairs.npz",
    log:
        LOG,
    pathvars:
        **THERE,
    threads: 8
    params:
        **script("find_relatives", earlier=Earlier(but_for="encoded")),
    message:
        WHY
    shell:
        RUN


rule split_images:
    """Label and group the images, deal them out, and say what was understood."""
    input:
        encoded=made_by("encode_images"),
        compared=made_by("find_relatives"),
    output:
        used="<stored>/arrays/split.npz",
        leaked="<stored>/private/leaked.npz",
        reading="<stored>/arrays/reading.json",
        listing="<stored>/images.csv",
    log:
        LOG,
    pathvars:
        **THERE,
    params:
        **script(
            "split_images",
            images=IMAGES,
            labels=LABELS,
            labels_path=settings.labels,
            label_column=settings.label_column,
            study=STUDY.only(Splitting),
        ),
    message:
        WHY
    shell:
        RUN


rule fit_heads:
    """Fit heads on the frozen backbones, and choose among them."""
    input:
        encoded=made_by("encode_images"),
        split=made_by("split_images"),
    output:
        runs="<stored>/private/frozen_runs.npz",
        rivals="<stored>/private/rivals.npy",
        probabilities="<stored>/private/frozen_probabilities.npy",
        head="<stored>/private/head.npz",
        choice="<stored>/arrays/frozen_choice.json",
    log:
        LOG,
    pathvars:
        **THERE,
    threads: 8
    params:
        **script("fit_heads", study=STUDY.only(Freezing)),
    message:
        WHY
    shell:
        RUN


rule train_scratch:
    """Train a small net from scratch, for as long as it might win."""
    input:
        encoded=made_by("encode_images"),
        split=made_by("split_images"),
        frozen=made_by("fit_heads"),
    output:
        runs="<stored>/private/scratch_runs.npz",
        scores="<stored>/private/scratch_scores.npy",
        mirrored="<stored>/private/mirrored.npy",
    log:
        LOG,
    pathvars:
        **THERE,
    threads: REPEATS_AT_ONCE
    resources:
        **gpu(STUDY.device),
    params:
        **script("train_scratch", study=STUDY.only(Scratching), repeats=STUDY.repeats),
    message:
        WHY
    shell:
        RUN


rule train_pretrained:
    """Fine-tune the first backbone, for as long as it might win."""
    input:
        backbones=made_by("fetch_backbone"),
        encoded=made_by("encode_images"),
        split=made_by("split_images"),
        frozen=made_by("fit_heads"),
        scratch=made_by("train_scratch"),
    output:
        runs="<stored>/private/tuned_runs.npz",
        scores="<stored>/private/tuned_scores.npy",
    log:
        LOG,
    pathvars:
        **THERE,
    threads: REPEATS_AT_ONCE
    resources:
        **gpu(STUDY.device),
    params:
        **script("train_pretrained", study=STUDY.only(Tuning), repeats=STUDY.repeats),
    message:
        WHY
    shell:
        RUN


rule advise:
    """Compare the regimes on validation."""
    input:
        frozen=made_by("fit_heads"),
        tuned=made_by("train_pretrained"),
        scratch=made_by("train_scratch"),
        split=made_by("split_images"),
    output:
        runs="<stored>/runs.csv",
        curves="<stored>/curves.csv",
        advice="<stored>/advice.json",
    log:
        LOG,
    pathvars:
        **THERE,
    params:
        **script("advise", confidence=CONFIDENCE),
    message:
        WHY
    shell:
        RUN


rule export_model:
    """Make the best regime's model, and save it."""
    input:
        backbones=made_by("fetch_backbone"),
        encoded=made_by("encode_images"),
        split=made_by("split_images"),
        frozen=made_by("fit_heads"),
        tuned=made_by("train_pretrained"),
        scratch=made_by("train_scratch"),
    output:
        card="<stored>/model/model.json",
        weights="<stored>/model/model.safetensors",
        graph="<stored>/model/model.onnx",
        answers="<stored>/arrays/answers.npz",
    log:
        LOG,
    pathvars:
        **THERE,
    resources:
        **gpu(STUDY.device),
    params:
        **script("export_model", study=STUDY.only(Training)),
    message:
        WHY
    shell:
        RUN


rule assess_model:
    """Score the model, and rank the labels that it doubts."""
    input:
        exported=made_by("export_model"),
        advised=made_by("advise"),
        split=made_by("split_images"),
    output:
        outcome="<stored>/arrays/outcome.json",
        predictions="<stored>/predictions.csv",
        suspects="<stored>/suspects.csv",
    log:
        LOG,
    pathvars:
        **THERE,
    params:
        **script("assess_model", images=IMAGES, confidence=CONFIDENCE),
    message:
        WHY
    shell:
        RUN


rule apply_model:
    """Draw heat maps, and label the images that have no label."""
    input:
        exported=made_by("export_model"),
        split=made_by("split_images"),
    output:
        heat_maps="<stored>/private/heat_maps.json",
        unlabelled="<stored>/unlabelled.csv",
    log:
        LOG,
    pathvars:
        **THERE,
    threads: 8
    params:
        **script("apply_model", images=IMAGES),
    message:
        WHY
    shell:
        RUN


rule plot_study:
    """Draw a study's learning curves and confusion matrix."""
    input:
        advised=made_by("advise"),
        assessed=made_by("assess_model"),
    output:
        **figures("study_curves", "study_confusion"),
    log:
        LOG,
    pathvars:
        **THERE,
    params:
        **script("plot_study"),
    message:
        WHY
    shell:
        RUN


use rule render_report as study_render with:
    pathvars:
        **THERE,
    params:
        **pipeline.page(
            "study.qmd",
            dict(study=STUDY, statistics=settings.statistics),
            target="study",
            name=Path(settings.images or "").resolve().name,
            model=os.path.abspath(f"{FOLDER}/model"),
            program=shlex.quote(str(Path(sys.executable).with_name("convbook"))),
            missing=lambda: choice.missing(STUDY),
        ),


rule study:
    """Scratch, frozen or fine-tuned, on your own images: --config images=DIR."""
    input:
        targets.everything("study", FOLDER, lacking="--config images=DIR"),
    message:
        DONE
