"""What the transfer exercises work with: the build's own tasks, net and training settings."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import nn

from convbook.browsing.folder import Images, ResultsFolder
from convbook.cnn.anatomy import Parts, new_net, parts_of
from convbook.cnn.results import SingleRun
from convbook.cnn.settings import Cnn
from convbook.digits.results import Dataset
from convbook.tables import row
from convbook.training import plain
from convbook.training.draws import Shuffler
from convbook.transfer.results import Tasks

# An exercise should take seconds, so a larger build is cut down. The chapter's fits within both.
MOST_STEPS = 600
MOST_TESTED = 1000


class Transfer:
    def __init__(self, results: ResultsFolder) -> None:
        examples = results.load(Dataset).examples
        rows = results.load(Tasks).rows
        target = rows.target(examples)
        self.cnn = results.settings(SingleRun, "cnn", Cnn)
        self.source = Images.of(examples.labelled(rows.source))
        self.train = Images.of(target.train)
        self.test = Images.of(target.test.take(slice(MOST_TESTED)))
        self.size = int(row(results.tables["transfer_curve"])["n_train"])  # the report's small one
        fair = row(results.tables["transfer_summary"], protocol="steps", regime="scratch")
        self.equal_steps = min(int(fair["steps"]), MOST_STEPS)

    def steps_in_epochs(self, examples: int) -> int:
        """How long the chapter would train on so many examples."""
        return min(self.cnn.steps_in(self.cnn.epochs, examples), MOST_STEPS)

    def new_net(self, task: Images, seed: int) -> Parts:
        """An untrained small_cnn, with a score for each of the task's classes."""
        torch.manual_seed(seed)
        classes = int(task.labels.max()) + 1
        return parts_of(new_net(self.cnn, classes, tuple(task.images.shape[1:])))

    def source_backbone(self) -> nn.Sequential:
        """Train a new net on the source task, and keep all but its head."""
        net = self.new_net(self.source, self.cnn.seed)
        examples = len(self.source.labels)
        shuffler = Shuffler(examples, self.cnn.batch_size, np.random.default_rng(self.cnn.seed))
        drawn = shuffler.take(self.steps_in_epochs(examples))
        batches = (rows[:size] for rows, size in zip(drawn.rows, drawn.sizes, strict=True))
        self.fit(net.backbone + net.head, *self.source, batches)
        return net.backbone

    def fit(
        self, net: nn.Module, inputs: torch.Tensor, labels: torch.Tensor, batches: Iterable
    ) -> None:
        """Take one step of the build's optimiser for each batch of row numbers."""
        optimiser = plain.make_optimiser(plain.at_rate(net, self.cnn.learning_rate), self.cnn)
        net.train()
        for batch in batches:
            plain.step(net, optimiser, inputs[batch], labels[batch])

    def accuracy(self, net: nn.Module, inputs: torch.Tensor) -> float:
        """On the target's test images, or on features of them."""
        return plain.accuracy(plain.outputs(net, inputs.numpy()), self.test.labels.numpy())
