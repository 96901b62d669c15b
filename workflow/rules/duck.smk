rule learn_kernel:
    input:
        scene="<results>/data/scene.npz",
    output:
        runs="<tables>/kernel_runs.csv",
        cutoffs="<tables>/kernel_cutoffs.csv",
        replays="<results>/arrays/kernel_replays.json",
    log:
        "<logs>/learn_kernel.log",
    params:
        **script("learn_kernel", learning=config["kernel_learning"]),
    shell:
        RUN


rule plot_kernel_learning:
    input:
        scene="<results>/data/scene.npz",
        runs="<tables>/kernel_runs.csv",
        replays="<results>/arrays/kernel_replays.json",
    output:
        **figures("picture", "kernel_snapshots", "kernel_losses"),
    log:
        "<logs>/plot_kernel_learning.log",
    params:
        **script("plot_kernel_learning", goal=config["kernel_learning"]["loss_goal"]),
    shell:
        RUN


rule mark_duck:
    input:
        scene="<results>/data/scene.npz",
    output:
        runs="<tables>/marking_runs.csv",
        controls="<tables>/marking_controls.json",
        replays="<results>/arrays/marking_replays.npz",
        maps="<results>/arrays/marking_maps.npz",
    log:
        "<logs>/mark_duck.log",
    priority: 1
    params:
        **script("mark_duck", marking=config["marking"]),
    shell:
        RUN


rule plot_marking:
    input:
        scene="<results>/data/scene.npz",
        runs="<tables>/marking_runs.csv",
        maps="<results>/arrays/marking_maps.npz",
    output:
        **figures("hidden_maps", "one_kernel", "outcomes"),
    log:
        "<logs>/plot_marking.log",
    params:
        **script("plot_marking"),
    shell:
        RUN


rule duck:
    input:
        products(rules.learn_kernel, rules.plot_kernel_learning),
        products(rules.mark_duck, rules.plot_marking),
