rule learn_kernel:
    """Learn the edge kernel at each step size, beside its prediction."""
    input:
        drawn=made_by("draw_duck"),
    output:
        runs="<tables>/kernel_runs.csv",
        cutoffs="<tables>/kernel_cutoffs.csv",
        replays="<stored>/arrays/kernel_replays.json",
    log:
        LOG,
    params:
        **script("learn_kernel", kernel_learning=settings.kernel_learning),
    message:
        WHY
    shell:
        RUN


rule plot_kernel_learning:
    """Draw the picture, and the learning of the kernel."""
    input:
        drawn=made_by("draw_duck"),
        learned=made_by("learn_kernel"),
    output:
        **figures("picture", "kernel_snapshots", "kernel_losses"),
    log:
        LOG,
    params:
        **script("plot_kernel_learning", loss_goal=settings.kernel_learning.loss_goal),
    message:
        WHY
    shell:
        RUN


rule mark_duck:
    """Train the three-layer net from every start at every step size."""
    input:
        drawn=made_by("draw_duck"),
    output:
        runs="<tables>/marking_runs.csv",
        controls="<tables>/marking_controls.json",
        starts="<stored>/arrays/marking_starts.npy",
        outputs="<stored>/arrays/marking_maps.npz",
    log:
        LOG,
    priority: 2  # the longest job of a first build, which compiles it
    threads: min(8, max(1, settings.marking.starts // 32))  # the usual grid is quick on one
    params:
        **script("mark_duck", marking=settings.marking),
    message:
        WHY
    shell:
        RUN


rule plot_marking:
    """Draw the three-layer net's maps, controls and outcomes."""
    input:
        drawn=made_by("draw_duck"),
        marked=made_by("mark_duck"),
    output:
        **figures("hidden_maps", "one_kernel", "outcomes"),
    log:
        LOG,
    params:
        **script("plot_marking"),
    message:
        WHY
    shell:
        RUN


rule duck:
    """Stage: kernel learning, and the three-layer net over step sizes and starts."""
    input:
        targets.stage("duck"),
    message:
        DONE
