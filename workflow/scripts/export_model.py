"""Make the winning regime's model, save it, and get an answer for each image."""

from convbook.study.fitting.choosing import Contest, winner
from convbook.study.fitting.results import Frozen, Scratched, Tuned
from convbook.study.fitting.rounds import FINAL
from convbook.study.model.export import Maker, export
from convbook.study.model.results import Exported
from convbook.study.pretrained.results import Backbones
from convbook.study.reading.results import Encoded, SplitImages
from convbook.study.settings import Training


def main(
    backbones: Backbones,
    encoded: Encoded,
    split: SplitImages,
    frozen: Frozen,
    tuned: Tuned,
    scratch: Scratched,
    study: Training,
) -> Exported:
    contest = Contest(frozen, tuned, scratch)
    maker = Maker(contest, backbones, encoded, split, study)
    return export(winner(FINAL, contest, split.used), maker)
