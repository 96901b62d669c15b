TUNING = {key: config["transfer"][key] for key in ("steps", "head_steps", "tuning_rate")}


rule replay_transfer:
    input:
        digits="<results>/data/digits.npz",
    output:
        runs="<tables>/transfer_published.csv",
    log:
        "<logs>/replay_transfer.log",
    params:
        **script("replay_transfer", cnn=config["cnn"]),
    shell:
        RUN


rule sweep_transfer:
    input:
        digits="<results>/data/digits.npz",
    output:
        runs="<results>/blocks/transfer_{block}.csv",
        curve="<results>/blocks/curve_{block}.csv",
    log:
        "<logs>/sweep_transfer_{block}.log",
    priority: 1
    resources:
        **wiring.gpu(config["device"]),
    params:
        **script("sweep_transfer", transfer=config["transfer"], **BLOCK),
    shell:
        RUN


rule sweep_fading:
    input:
        digits="<results>/data/digits.npz",
    output:
        runs="<results>/blocks/fading_{block}.csv",
    log:
        "<logs>/sweep_fading_{block}.log",
    priority: 1
    resources:
        **wiring.gpu(config["device"]),
    params:
        **script("sweep_fading", fading=config["fading"] | TUNING, **BLOCK),
    shell:
        RUN


rule summarise_transfer:
    input:
        sweeps=expand(rules.sweep_transfer.output.runs, block=BLOCKS),
        curves=expand(rules.sweep_transfer.output.curve, block=BLOCKS),
        fadings=expand(rules.sweep_fading.output.runs, block=BLOCKS),
    output:
        runs="<tables>/transfer_runs.csv",
        unbalanced_runs="<tables>/transfer_unbalanced_runs.csv",
        summary="<tables>/transfer_summary.csv",
        gaps="<tables>/transfer_gaps.csv",
        crossings="<tables>/transfer_crossings.csv",
        curve="<tables>/transfer_curve.csv",
        fading_runs="<tables>/fading_runs.csv",
        fading_summary="<tables>/fading_summary.csv",
        fading_gaps="<tables>/fading_gaps.csv",
    log:
        "<logs>/summarise_transfer.log",
    params:
        **script("summarise_transfer", **SUMMARY),
    shell:
        RUN


rule plot_transfer:
    input:
        results=products(rules.replay_transfer, rules.summarise_transfer),
    output:
        **figures("transfer_single_runs", "transfer_by_size", "transfer_leads"),
        **figures("transfer_by_steps", "fading"),
    log:
        "<logs>/plot_transfer.log",
    params:
        **script("plot_transfer"),
    shell:
        RUN


rule transfer:
    input:
        expand(products(rules.sweep_transfer, rules.sweep_fading), block=BLOCKS),
        products(rules.replay_transfer, rules.summarise_transfer, rules.plot_transfer),
