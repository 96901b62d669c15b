from convbook.cnn.settings import InEpochs, Training
from convbook.transfer.settings import Sweep, Tuning


rule check_sizes:
    """Refuse sizes that the target task cannot give, before any net trains."""
    input:
        dataset=made_by("load_digits"),
        tasks=made_by("split_tasks"),
    output:
        target_examples="<stored>/private/target_examples.json",
    log:
        LOG,
    priority: 3
    params:
        **script(
            "check_sizes",
            transfer_sizes=settings.transfer.sizes,
            fading_sizes=settings.fading.sizes,
        ),
    message:
        WHY
    shell:
        RUN


rule replay_transfer:
    """Replay the chapter's single transfer runs."""
    input:
        after("check_sizes"),
        dataset=made_by("load_digits"),
        tasks=made_by("split_tasks"),
    output:
        runs="<tables>/transfer_published.csv",
    log:
        LOG,
    params:
        **script("replay_transfer", cnn=settings.cnn),
    message:
        WHY
    shell:
        RUN


rule sweep_transfer:
    """Train a block of seeds in every regime at every size."""
    input:
        after("check_sizes"),
        dataset=made_by("load_digits"),
        tasks=made_by("split_tasks"),
        trainers=made_by("check_trainers"),
    output:
        runs="<stored>/blocks/transfer_#.csv",
        curve="<stored>/blocks/curve_#.csv",
    log:
        LOG,
    priority: 1
    resources:
        **gpu(settings.device),
    params:
        **script(
            "sweep_transfer",
            cnn=settings.cnn.only(InEpochs),
            transfer=settings.transfer.only(Sweep),
            **BLOCKS,
        ),
    message:
        WHY
    shell:
        RUN


rule sweep_fading:
    """Train a block of seeds on a target that moves away from its source."""
    input:
        after("check_sizes"),
        dataset=made_by("load_digits"),
        tasks=made_by("split_tasks"),
        trainers=made_by("check_trainers"),
    output:
        runs="<stored>/blocks/fading_#.csv",
    log:
        LOG,
    priority: 1
    resources:
        **gpu(settings.device),
    params:
        **script(
            "sweep_fading",
            cnn=settings.cnn.only(Training),
            transfer=settings.transfer.only(Tuning),
            fading=settings.fading,
            **BLOCKS,
        ),
    message:
        WHY
    shell:
        RUN


rule summarise_transfer:
    """Take means, paired differences and the crossing point over the sweeps' seeds."""
    input:
        sweeps=made_by("sweep_transfer"),
        fadings=made_by("sweep_fading"),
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
        LOG,
    params:
        **script("summarise_transfer", seeds=settings.seeds, statistics=settings.statistics),
    message:
        WHY
    shell:
        RUN


rule plot_transfer:
    """Draw the chapter's runs, the fair comparison, and how transfer fades."""
    input:
        single=made_by("replay_transfer"),
        sweeps=made_by("summarise_transfer"),
    output:
        **figures("transfer_single_runs", "transfer_by_size", "transfer_leads"),
        **figures("transfer_by_steps", "fading"),
    log:
        LOG,
    params:
        **script("plot_transfer"),
    message:
        WHY
    shell:
        RUN


rule transfer:
    """Stage: the chapter's transfer runs, the fair sweep, and a target that moves away."""
    input:
        targets.stage("transfer"),
    message:
        DONE
