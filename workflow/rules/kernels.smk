rule probe_layers:
    """Measure sizes, parameter counts, receptive fields and shifts on real layers."""
    input:
        dataset=made_by("load_digits"),
    output:
        measured="<tables>/probes.json",
    log:
        LOG,
    params:
        **script("probe_layers"),
    message:
        WHY
    shell:
        RUN


rule apply_kernels:
    """Apply the fixed kernels and pooling to one image."""
    input:
        dataset=made_by("load_digits"),
    output:
        maps="<stored>/arrays/kernel_maps.npz",
    log:
        LOG,
    params:
        **script("apply_kernels", image=settings.kernels.image),
    message:
        WHY
    shell:
        RUN


rule plot_kernels:
    """Draw the fixed kernels and pooling."""
    input:
        filtered=made_by("apply_kernels"),
    output:
        **figures("sliding_window", "fixed_kernels", "pooling", "flipped_kernel"),
    log:
        LOG,
    params:
        **script("plot_kernels", ink=not settings.digits.dataset),
    message:
        WHY
    shell:
        RUN


rule kernels:
    """Stage: fixed kernels, pooling, sizes, parameter counts, receptive fields and shifts."""
    input:
        targets.stage("kernels"),
    message:
        DONE
