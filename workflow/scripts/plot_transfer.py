"""The figures of transfer."""

from convbook.basics import Outputs
from convbook.figures import transfer
from convbook.pipeline.files import Results


def main(results: Results) -> Outputs:
    summary = results["transfer_summary"]
    return {
        "transfer_single_runs": transfer.single_runs(results["transfer_published"]),
        "transfer_by_size": transfer.by_size(summary),
        "transfer_leads": transfer.leads(results["transfer_gaps"], results["transfer_crossings"]),
        "transfer_by_steps": transfer.by_steps(results["transfer_curve"], summary),
        "fading": transfer.fading(results["fading_summary"]),
    }
