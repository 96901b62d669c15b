# The chapters' own rules, on a user's picture.
from convbook.pipeline.places import folder_name

FOLDER = None

if settings.picture:
    THERE = dict(stored=shelf("picture"), tables=shelf("picture"))
    FOLDER = Path(settings.results, "pictures", folder_name(settings.picture))
    AROUND_CUTOFF = dict(step_sizes=[], cutoff_shares=settings.own_picture.cutoff_shares)
    USED = dict(
        own_picture=settings.own_picture,
        kernel_learning=settings.kernel_learning.model_copy(update=AROUND_CUTOFF),
    )

    rule read_picture:
        """Read a user's picture, and its mask if there is one."""
        output:
            scene="<stored>/data/scene.npz",
        log:
            LOG,
        pathvars:
            **THERE,
        params:
            **script(
                "read_picture",
                picture=lambda: user_file("picture", settings.picture),
                mask=lambda: settings.mask and user_file("mask", settings.mask),
                size=settings.own_picture.size,
                bit_depth=settings.bit_depth,
            ),
        message:
            WHY
        shell:
            RUN

    rule picture_apply_kernels:
        """Apply the fixed kernels and pooling to a user's picture."""
        input:
            drawn=made_by("read_picture"),
        output:
            maps="<stored>/arrays/kernel_maps.npz",
        log:
            LOG,
        pathvars:
            **THERE,
        params:
            **script("filter_picture"),
        message:
            WHY
        shell:
            RUN

    use rule plot_kernels as picture_plot_kernels with:
        input:
            filtered=made_by("picture_apply_kernels"),
        pathvars:
            **THERE,
        params:
            **script("plot_kernels", ink=False),

    use rule learn_kernel as picture_learn_kernel with:
        input:
            drawn=made_by("read_picture"),
        pathvars:
            **THERE,
        params:
            **script("learn_kernel", kernel_learning=USED["kernel_learning"]),

    use rule plot_kernel_learning as picture_plot_kernel_learning with:
        input:
            drawn=made_by("read_picture"),
            learned=made_by("picture_learn_kernel"),
        pathvars:
            **THERE,

    if settings.mask:
        USED["marking"] = settings.marking

        use rule mark_duck as picture_mark with:
            input:
                drawn=made_by("read_picture"),
            pathvars:
                **THERE,
            threads: 8  # a picture can be large, and little else is running

        use rule plot_marking as picture_plot_marking with:
            input:
                drawn=made_by("read_picture"),
                marked=made_by("picture_mark"),
            pathvars:
                **THERE,

    use rule render_report as picture_render with:
        pathvars:
            **THERE,
        params:
            **pipeline.page(
                "picture_with_mask.qmd" if settings.mask else "picture.qmd",
                USED,
                target="picture",
                name=Path(settings.picture).name,
            ),


rule picture:
    """The kernel lessons on your own picture: --config picture=FILE."""
    input:
        targets.everything("picture", FOLDER, lacking="--config picture=FILE"),
    message:
        DONE
