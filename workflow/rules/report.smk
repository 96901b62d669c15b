from convbook.pipeline import quarto

EVIDENCE = products(
    *(rules.split_digits, rules.draw_duck, rules.probe_layers, rules.apply_kernels),
    *(rules.replay_cnn, rules.summarise_variants, rules.replay_transfer, rules.summarise_transfer),
    *(rules.learn_kernel, rules.mark_duck),
)
FIGURES = products(
    *(rules.plot_kernels, rules.plot_cnn, rules.plot_transfer),
    *(rules.plot_kernel_learning, rules.plot_marking),
)
OWN_DATA = ("results", "bit_depth", "picture", "mask", "own_picture", "images", "study")
CHAPTERS = {key: value for key, value in config.items() if key not in OWN_DATA}
QUARTO = [] if quarto.on_path() else str(quarto.LAUNCHER)


rule judge_claims:
    input:
        results=EVIDENCE,
    output:
        claims="<tables>/claims.csv",
    log:
        "<logs>/judge_claims.log",
    params:
        **script("judge_claims", published=PROJECT / "config/published.yaml", settings=CHAPTERS),
    shell:
        RUN


if QUARTO and not quarto.LAUNCHER.exists():

    rule install_quarto:
        output:
            launcher=QUARTO,
        log:
            "<logs>/install_quarto.log",
        priority: 2  # without a network, say so before training
        localrule: True
        params:
            **script("install_quarto"),
        shell:
            RUN


rule render_report:
    input:
        QUARTO,
        results=[*EVIDENCE, *FIGURES, *rules.judge_claims.output],
    output:
        page="<results>/arrays/rendered.html",
    log:
        "<logs>/render_report.log",
    params:
        **wiring.page("report.qmd", CHAPTERS, command=COMMAND),
    shell:
        RUN


# A rule of its own, because Snakemake deletes a job's outputs before it starts: this way a
# failed render leaves the last good report. A link needs no disk space and is never half there.
rule publish_report:
    input:
        "<results>/arrays/rendered.html",
    output:
        "<results>/report.html",
    localrule: True
    shell:
        "ln {input:q} {output:q} || cp {input:q} {output:q}"


rule report:
    input:
        rules.data.input,
        rules.kernels.input,
        rules.cnn.input,
        rules.transfer.input,
        rules.duck.input,
        products(rules.judge_claims, rules.render_report, rules.publish_report),
