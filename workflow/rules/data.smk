from convbook.pipeline.places import PROJECT
from convbook.pipeline.userfiles import user_folder
from convbook.transfer.settings import Classes

DRAWING = settings.duck.drawing or PROJECT / "config" / "duck.txt"
LOADING = script("load_digits", examples=settings.digits.examples)
if settings.digits.dataset:
    LOADING = script(
        "load_own_images",
        dataset=lambda: user_folder("digits.dataset", settings.digits.dataset),
        examples=settings.digits.examples,
        side=settings.digits.side,
        bit_depth=settings.bit_depth,
    )


rule load_digits:
    """Load the digits, or the images of digits.dataset."""
    output:
        examples="<stored>/data/digits.npz",
    log:
        LOG,
    params:
        **LOADING,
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
        **script(
            "split_tasks",
            transfer=settings.transfer.only(Classes),
            split_seed=settings.digits.split_seed,
        ),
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
    priority: 2  # a long job waits for it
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
    """Stage: the images and their splits; the duck and its mask."""
    input:
        targets.stage("data"),
    message:
        DONE
