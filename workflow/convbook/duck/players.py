"""What the duck's live figures start from. They do their own training."""

from convbook.duck.marks import MARKS
from convbook.duck.results import BLOWN_UP, THRESHOLD, Drawn, LearnedKernel, Marked
from convbook.kernels.convolution import KERNELS
from convbook.reporting.page import Page
from convbook.reporting.players import as_map, embed

STARTS_SHOWN = 128  # columns of the grid; the later starts can still be typed in
SETTLED = 1e-4  # of the loss goal; Train pauses there, since nothing more would be seen


def kernel_learning(page: Page) -> None:
    learned = page.results[LearnedKernel]
    opening = learned.replays[learned.opening]
    settings = page.settings.kernel_learning
    embed(
        "kernel",
        picture=as_map(page.results[Drawn].scene.picture),
        kernels={name: kernel.ravel().tolist() for name, kernel in KERNELS.items()},
        start=opening.weights[0].tolist(),
        opening=opening.step_size,
        steps=settings.steps,
        goal=settings.loss_goal * SETTLED,
        rules={"blown_up": BLOWN_UP},
        program=page.context.builder,
    )


def marking(page: Page) -> None:
    scene = page.results[Drawn].scene
    marked = page.results[Marked]
    settings = page.settings.marking
    shown = marked.runs[marked.runs["start"] < STARTS_SHOWN]
    embed(
        "marking",
        picture=as_map(scene.picture),
        mask=as_map(scene.mask),
        starts=list(marked.starts),
        runs=shown[["step_size", "start", "outcome", "fragile"]].to_dict("records"),
        marks={outcome: mark._asdict() for outcome, mark in MARKS.items()},
        usual=settings.usual_step_size,
        steps=settings.steps,
        rules=dict(blown_up=BLOWN_UP, threshold=THRESHOLD, learned_share=settings.learned_share),
        program=page.context.builder,
    )
