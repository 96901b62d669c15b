# Seeds train in fixed blocks, so that more seeds are only more jobs.
BLOCKS = range(-(-config["seeds"] // config["seeds_per_job"]))
BLOCK = dict(size=config["seeds_per_job"], cnn=config["cnn"], device=config["device"])
SUMMARY = dict(seeds=config["seeds"], statistics=config["statistics"])


rule replay_cnn:
    input:
        digits="<results>/data/digits.npz",
    output:
        curves="<tables>/cnn_curves.csv",
        predictions="<tables>/cnn_predictions.csv",
        weights="<results>/models/cnn.safetensors",
        layers="<results>/arrays/cnn_layers.npz",
    log:
        "<logs>/replay_cnn.log",
    params:
        **script("replay_cnn", cnn=config["cnn"]),
    shell:
        RUN


rule train_variants:
    input:
        digits="<results>/data/digits.npz",
    output:
        runs="<results>/blocks/variants_{block}.csv",
        filters="<results>/blocks/filters_{block}.npz",
    log:
        "<logs>/train_variants_{block}.log",
    priority: 1  # long jobs first, so that short ones fill the gaps
    resources:
        **wiring.gpu(config["device"]),
    params:
        **script("train_variants", **BLOCK),
    shell:
        RUN


rule summarise_variants:
    input:
        blocks=expand(rules.train_variants.output.runs, block=BLOCKS),
        filters=expand(rules.train_variants.output.filters, block=BLOCKS),
    output:
        runs="<tables>/variant_runs.csv",
        summary="<tables>/variant_summary.csv",
        gaps="<tables>/variant_gaps.csv",
        edge_filters="<tables>/edge_filters.csv",
    log:
        "<logs>/summarise_variants.log",
    params:
        **script("summarise_variants", **SUMMARY),
    shell:
        RUN


rule plot_cnn:
    input:
        results=products(rules.split_digits, rules.replay_cnn, rules.summarise_variants),
    output:
        **figures("learning_curves", "confusion_matrix", "mistakes", "inside_cnn", "variants"),
    log:
        "<logs>/plot_cnn.log",
    params:
        **script("plot_cnn"),
    shell:
        RUN


rule cnn:
    input:
        expand(rules.train_variants.output, block=BLOCKS),
        products(rules.replay_cnn, rules.summarise_variants, rules.plot_cnn),
