from convbook.pipeline.places import PROJECT

DRAWING = settings.duck.drawing or PROJECT / "config" / "duck.txt"


rule load_digits:
    """Load the images of the digits chapter."""
    output:
        examples="<stored>/data/digits.npz",
    log:
        LOG,
    params:
        **script("load_digits"),
    message:
        WHY
    shell:
        RUN


rule split_digits:
    """Set the CNN's test images apart."""
    input:
        dataset=made_by("load_digits"),
    output:
        rows="<stored>/data/split.npz",
    log:
        LOG,
    params:
        **script(
            "split_digits",
            test_share=settings.digits.test_share,
            split_seed=settings.digits.split_seed,
        ),
    message:
        WHY
    shell:
        RUN


rule split_tasks:
    """Divide the images between the source task and the target task."""
    input:
        dataset=made_by("load_digits"),
    output:
        rows="<stored>/data/tasks.npz",
    log:
        LOG,
    params:
        **script("split_tasks", split_seed=settings.digits.split_seed),
    message:
        WHY
    shell:
        RUN


rule draw_duck:
    """Turn the text drawing into the duck and its mask."""
    output:
        scene="<stored>/data/scene.npz",
    log:
        LOG,
    params:
        **script(
            "draw_duck",
            drawing=lambda: user_file("duck.drawing", DRAWING),
            shades=settings.duck.shades,
        ),
    message:
        WHY
    shell:
        RUN


rule data:
    """Stage: the digits and their splits; the duck and its mask."""
    input:
        targets.stage("data"),
    message:
        DONE
