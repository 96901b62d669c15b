# The chapters' own rules, on a user's picture and with their outputs in its folder.
from convbook.pipeline.places import folder_name

if not config["picture"]:

    rule picture:
        input:
            wiring.needs("picture", "--config picture=FILE"),

else:
    with wiring.refusing():
        PICTURE = wiring.existing_file("picture", config["picture"])
        MASK = config["mask"] and wiring.existing_file("mask", config["mask"])
    HOME = f"{config['results']}/pictures/{folder_name(PICTURE)}"
    THERE = dict(results=HOME, tables=HOME, logs=f"{HOME}/logs")
    BRACKET = dict(step_sizes=[], cutoff_shares=config["own_picture"]["cutoff_shares"])
    LEARNING = config["kernel_learning"] | BRACKET

    rule read_picture:
        input:
            wiring.records_began(),
        output:
            scene="<results>/data/scene.npz",
        log:
            "<logs>/read_picture.log",
        pathvars:
            **THERE,
        params:
            **script(
                "read_picture",
                picture=PICTURE,
                mask=MASK,
                size=config["own_picture"]["size"],
                bit_depth=config["bit_depth"],
            ),
        shell:
            RUN

    use rule apply_kernels as picture_apply_kernels with:
        input:
            source="<results>/data/scene.npz",
        pathvars:
            **THERE,
        params:
            **script("apply_kernels", image=None),

    use rule plot_kernels as picture_plot_kernels with:
        pathvars:
            **THERE,
        params:
            **script("plot_kernels", ink=False),

    use rule learn_kernel as picture_learn_kernel with:
        pathvars:
            **THERE,
        params:
            **script("learn_kernel", learning=LEARNING),

    use rule plot_kernel_learning as picture_plot_kernel_learning with:
        pathvars:
            **THERE,

    use rule mark_duck as picture_mark with:
        pathvars:
            **THERE,

    use rule plot_marking as picture_plot_marking with:
        pathvars:
            **THERE,

    SHOWN = products(
        *(rules.read_picture, rules.picture_apply_kernels, rules.picture_plot_kernels),
        *(rules.picture_learn_kernel, rules.picture_plot_kernel_learning),
        *((rules.picture_mark, rules.picture_plot_marking) if MASK else ()),
    )
    USED = dict(own_picture=config["own_picture"], kernel_learning=LEARNING)

    use rule render_report as picture_render with:
        input:
            QUARTO,
            results=SHOWN,
        pathvars:
            **THERE,
        params:
            **wiring.page(
                "picture_with_mask.qmd" if MASK else "picture.qmd",
                USED | dict(marking=config["marking"] if MASK else None),
                name=PICTURE.name,
                command=COMMAND,
                target="picture",
            ),

    use rule publish_report as picture_publish with:
        pathvars:
            **THERE,

    rule picture:
        input:
            SHOWN,
            products(rules.picture_render, rules.picture_publish),
