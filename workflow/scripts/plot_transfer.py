"""The figures of transfer."""

from matplotlib.figure import Figure

from convbook.transfer import figures
from convbook.transfer.results import SingleRuns, Sweeps


def main(single: SingleRuns, sweeps: Sweeps) -> dict[str, Figure]:
    return {
        "transfer_single_runs": figures.single_runs(single.runs),
        "transfer_by_size": figures.by_size(sweeps.summary),
        "transfer_leads": figures.leads(sweeps.gaps, sweeps.crossings),
        "transfer_by_steps": figures.by_steps(sweeps.curve, sweeps.summary),
        "fading": figures.fading(sweeps.fading_summary),
    }
