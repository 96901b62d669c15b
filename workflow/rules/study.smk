from functools import cache

from convbook.pipeline.places import folder_name
from convbook.study.folder import read_folder
from convbook.study.settings import Encoding, Fetching, Pretraining, Scratching, Splitting, Training

STUDY = settings.study
THERE = dict(stored=shelf("study"))
FOLDER = settings.images and Path(settings.results, "studies", folder_name(settings.images))
IMAGES = cache(lambda: read_folder(settings.images, settings.results))
REPEATS = dict(sizes=STUDY.sizes, seed=Each(range(STUDY.repeats)))
CONFIDENCE = settings.statistics.confidence


rule fetch_backbone:
    """Download the pretrained backbone, or read it from a file."""
    output:
        weights="<stored>/private/backbone.safetensors",
        spec="<stored>/private/backbone_spec.json",
    log:
        LOG,
    pathvars:
        **THERE,
    localrule: True
    params:
        **script(
            "fetch_backbone",
            study=STUDY.only(Fetching),
            file=lambda: STUDY.weights and user_file("study.weights", STUDY.weights),
        ),
    message:
        WHY
    shell:
        RUN


rule encode_images:
    """Decode and embed each image that was not seen before."""
    input:
        backbone=made_by("fetch_backbone"),
    output:
        maps="<stored>/private/maps.npy",
        features="<stored>/private/features.npy",
        small="<stored>/private/small.npy",
        digests="<stored>/private/digests.npy",
        files="<stored>/private/files.json",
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
            study=STUDY.only(Encoding),
            bit_depth=settings.bit_depth,
            earlier=Earlier(but_for="images"),
        ),
    message:
        WHY
    shell:
        RUN


rule split_images:
    """Decide which images train, validate and test."""
    input:
        encoded=made_by("encode_images"),
    output:
        used="<stored>/arrays/split.npz",
        reading="<stored>/arrays/reading.json",
        listing="<stored>/images.csv",
    log:
        LOG,
    pathvars:
        **THERE,
    params:
        **script("split_images", study=STUDY.only(Splitting)),
    message:
        WHY
    shell:
        RUN


rule train_scratch:
    """Train one repeat of the scratch net's learning curve."""
    input:
        encoded=made_by("encode_images"),
        split=made_by("split_images"),
    output:
        runs="<stored>/blocks/scratch_#.npz",
    log:
        LOG,
    pathvars:
        **THERE,
    resources:
        **gpu(STUDY.device),
    params:
        **script("train_scratch", study=STUDY.only(Scratching), **REPEATS),
    message:
        WHY
    shell:
        RUN


rule train_pretrained:
    """Train one repeat of the frozen and the fine-tuned learning curves."""
    input:
        backbone=made_by("fetch_backbone"),
        encoded=made_by("encode_images"),
        split=made_by("split_images"),
    output:
        runs="<stored>/blocks/pretrained_#.npz",
    log:
        LOG,
    pathvars:
        **THERE,
    resources:
        **gpu(STUDY.device),
    params:
        **script("train_pretrained", study=STUDY.only(Pretraining), **REPEATS),
    message:
        WHY
    shell:
        RUN


rule advise:
    """Compare the regimes on validation."""
    input:
        scratch=made_by("train_scratch"),
        pretrained=made_by("train_pretrained"),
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
    """Train the best regime once more, and save it."""
    input:
        backbone=made_by("fetch_backbone"),
        encoded=made_by("encode_images"),
        split=made_by("split_images"),
        scratch=made_by("train_scratch"),
        pretrained=made_by("train_pretrained"),
    output:
        card="<stored>/model/model.json",
        weights="<stored>/model/model.safetensors",
        answers="<stored>/arrays/answers.npz",
    log:
        LOG,
    pathvars:
        **THERE,
    resources:
        **gpu(STUDY.device),
    params:
        **script("export_model", study=STUDY.only(Training), bit_depth=settings.bit_depth),
    message:
        WHY
    shell:
        RUN


rule assess_model:
    """Score the exported model on the test images."""
    input:
        exported=made_by("export_model"),
        split=made_by("split_images"),
    output:
        outcome="<stored>/arrays/outcome.json",
        predictions="<stored>/predictions.csv",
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
            model=f"{FOLDER}/model",
        ),


rule study:
    """Scratch, frozen or fine-tuned, on your own images: --config images=DIR."""
    input:
        targets.everything("study", FOLDER, lacking="--config images=DIR"),
    message:
        DONE
