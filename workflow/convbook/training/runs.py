"""One run: a net, a task and a seed in; test accuracies out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from torch import Tensor, nn

from convbook.training import plain
from convbook.training.device import choose_device
from convbook.training.draws import Shuffler, stream
from convbook.training.lanes.layout import fits
from convbook.training.lanes.trainer import LanesTrainer
from convbook.training.settings import Optimiser
from convbook.training.task import Task

STEPS_AT_ONCE = 1000  # bounds the memory of drawn batches, and the wait after Ctrl-C


@dataclass(frozen=True)
class Repeat:
    """One seed's runs. Each depends on that seed and its `purpose`, and on no other run."""

    seed: int
    optimiser: Optimiser
    device: str
    may_tune: bool = True  # take the tuned path where the net fits it

    def train(
        self,
        net: nn.Sequential,
        task: Task,
        stops: Iterable[int],
        purpose: str,
        rates: Mapping[Tensor, float] | None = None,
    ) -> dict[int, float]:
        """Train the net in place; return its test accuracy after each number of steps."""
        rates = rates or plain.at_rate(net, self.optimiser.learning_rate)
        arguments = (
            net,
            task.train,
            self.optimiser,
            rates,
            stream(self.seed, f"dropout of {purpose}"),
        )
        trainer: LanesTrainer | plain.PlainTrainer
        if self.may_tune and self.device != "cuda" and fits(net, task.shape):
            trainer = LanesTrainer(*arguments)
        else:
            trainer = plain.PlainTrainer(*arguments, choose_device(self.device))
        rng = stream(self.seed, f"batches of {purpose}")
        batches = Shuffler(len(task.train.labels), self.optimiser.batch_size, rng)
        accuracies = {}
        done = 0
        for stop in sorted(set(stops)):
            for start in range(done, stop, STEPS_AT_ONCE):
                trainer.train(batches.take(min(STEPS_AT_ONCE, stop - start)))
            done = stop
            accuracies[stop] = plain.accuracy(trainer.scores(task.test.inputs), task.test.labels)
        trainer.finish()
        return accuracies


def seeds_of(block: int, seeds_per_job: int) -> range:
    """A block is always whole, so that more seeds are only more jobs."""
    return range(block * seeds_per_job, (block + 1) * seeds_per_job)
