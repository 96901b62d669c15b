"""The control without a net: logistic regression on the pixels."""

from sklearn.linear_model import LogisticRegression

from convbook.training.task import Task


def logistic(task: Task) -> float:
    train, test = task.through(lambda images: images.reshape(len(images), -1))
    return LogisticRegression(max_iter=1000).fit(*train).score(*test)
