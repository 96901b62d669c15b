"""The claims ledger."""

from convbook.cnn.facts import facts_of
from convbook.cnn.results import SingleRun
from convbook.digits.results import Dataset
from convbook.duck.results import Drawn
from convbook.pipeline.results import Results
from convbook.pipeline.schema import Chapters
from convbook.reporting import judging
from convbook.reporting.published import Ledger, read_published
from convbook.training.results import Trainers
from convbook.transfer.results import Tasks


def main(results: Results, settings: Chapters) -> Ledger:
    mask = results[Drawn].scene.mask
    examples = results[Dataset].examples
    source, target = results[Tasks].rows.classes(examples)
    facts = settings.model_dump()
    facts["drawing"] = {"shape": list(mask.shape), "duck_pixels": int(mask.sum())}
    facts["data"] = {"digits": examples.digits, "examples": len(examples.labels)}
    facts["task"] = {"source": source, "target": target}
    facts["net"] = facts_of(results[SingleRun].outline, settings.cnn)
    facts["loop"] = {"usual": results[Trainers].agree}
    return judging.build(read_published(), results, facts)
