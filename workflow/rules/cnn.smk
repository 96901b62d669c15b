import math

from convbook.cnn.settings import InEpochs

# Seeds train in whole blocks, so that more seeds are only more jobs.
BLOCKS = dict(
    block=Each(range(math.ceil(settings.seeds / settings.seeds_per_job))),
    seeds_per_job=settings.seeds_per_job,
    device=settings.device,
)


rule replay_cnn:
    """Replay the chapter's single run of the CNN."""
    input:
        after("check_sizes"),
        dataset=made_by("load_digits"),
        split=made_by("split_digits"),
    output:
        curves="<tables>/cnn_curves.csv",
        predictions="<tables>/cnn_predictions.csv",
        weights="<stored>/models/cnn.safetensors",
        outline="<stored>/models/cnn_outline.json",
        filters="<stored>/arrays/cnn_filters.npy",
        scores="<stored>/arrays/cnn_scores.npy",
        inside="<stored>/arrays/cnn_inside.json",
    log:
        LOG,
    params:
        **script("replay_cnn", cnn=settings.cnn),
    message:
        WHY
    shell:
        RUN


rule check_trainers:
    """See that the tuned path trains as the plain loop does."""
    output:
        agree="<stored>/arrays/trainers_agree.json",
    log:
        LOG,
    priority: 2  # it compiles that path, once for all the jobs that wait for it
    params:
        **script("check_trainers"),
    message:
        WHY
    shell:
        RUN


rule train_variants:
    """Train a block of seeds of the CNN, with and without pooling or geometry."""
    input:
        after("check_sizes"),
        dataset=made_by("load_digits"),
        split=made_by("split_digits"),
        trainers=made_by("check_trainers"),
    output:
        runs="<stored>/blocks/variants_#.csv",
        filters="<stored>/blocks/filters_#.npz",
    log:
        LOG,
    priority: 1  # long jobs first, so that short ones fill the gaps
    resources:
        **gpu(settings.device),
    params:
        **script("train_variants", cnn=settings.cnn.only(InEpochs), **BLOCKS),
    message:
        WHY
    shell:
        RUN


rule summarise_variants:
    """Take means and paired differences over the CNN's seeds."""
    input:
        blocks=made_by("train_variants"),
    output:
        runs="<tables>/variant_runs.csv",
        summary="<tables>/variant_summary.csv",
        gaps="<tables>/variant_gaps.csv",
        edge_filters="<tables>/edge_filters.csv",
    log:
        LOG,
    params:
        **script(
            "summarise_variants", seeds=settings.seeds, confidence=settings.statistics.confidence
        ),
    message:
        WHY
    shell:
        RUN


rule plot_cnn:
    """Draw the CNN's run, its mistakes, and the spread over seeds."""
    input:
        dataset=made_by("load_digits"),
        run=made_by("replay_cnn"),
        variants=made_by("summarise_variants"),
    output:
        **figures("learning_curves", "confusion_matrix", "mistakes", "inside_cnn", "variants"),
    log:
        LOG,
    params:
        **script("plot_cnn"),
    message:
        WHY
    shell:
        RUN


rule cnn:
    """Stage: the chapter's run of the CNN, then many seeds of it and of its variants."""
    input:
        targets.stage("cnn"),
    message:
        DONE
