"""The data that a block of seeds trains and is tested on."""

from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor


class Task(NamedTuple):
    """Tensors are (member, example, ...), with a single member where all share the data."""

    train_x: Tensor
    train_y: Tensor
    test_x: Tensor
    test_y: Tensor

    def first(self, examples: int) -> "Task":
        return self._replace(train_x=self.train_x[:, :examples], train_y=self.train_y[:, :examples])

    def through(self, change: Callable[[Tensor], Tensor]) -> "Task":
        return self._replace(train_x=change(self.train_x), test_x=change(self.test_x))
