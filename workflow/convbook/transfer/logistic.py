"""The control without a net: logistic regression on the pixels."""

from sklearn.linear_model import LogisticRegression

from convbook.training.task import Task


def logistic(task: Task) -> list[float]:
    test = task.test_x[0].flatten(1).numpy(), task.test_y[0].numpy()
    subsets = zip(task.train_x.flatten(2).numpy(), task.train_y.numpy(), strict=True)
    return [LogisticRegression(max_iter=1000).fit(*subset).score(*test) for subset in subsets]
