rule probe_layers:
    input:
        digits="<results>/data/digits.npz",
    output:
        probes="<tables>/probes.json",
    log:
        "<logs>/probe_layers.log",
    params:
        **script("probe_layers"),
    shell:
        RUN


rule apply_kernels:
    input:
        source="<results>/data/digits.npz",
    output:
        maps="<results>/arrays/kernel_maps.npz",
    log:
        "<logs>/apply_kernels.log",
    params:
        **script("apply_kernels", image=config["kernels"]["image"]),
    shell:
        RUN


rule plot_kernels:
    input:
        maps="<results>/arrays/kernel_maps.npz",
    output:
        **figures("sliding_window", "fixed_kernels", "pooling", "flipped_kernel"),
    log:
        "<logs>/plot_kernels.log",
    params:
        **script("plot_kernels", ink=True),
    shell:
        RUN


rule kernels:
    input:
        products(rules.probe_layers, rules.apply_kernels, rules.plot_kernels),
