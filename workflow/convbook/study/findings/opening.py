"""The first screen of a study's page, in plain words."""

import shlex
from collections.abc import Iterator

from convbook.reporting.markup import html, say, text
from convbook.reporting.page import Page
from convbook.reporting.words import count
from convbook.study.findings.results import Advised, Assessed, MoreLabels, Outcome
from convbook.study.fitting.results import Frozen
from convbook.study.reading.results import SplitImages
from convbook.training.interval import Interval

FEW = 20  # independent images to score on; with fewer, an interval spans about 40 points
SURE = 0.9  # a doubt about a label is worth a look from this confidence on
MADE = {
    "scratch": "a small network that learned from your images alone (trained *from scratch*)",
    "frozen": "a ready-made image network, left as it is (*frozen*), with a new last step that "
    "learned your classes",
    "fine_tuned": "a ready-made image network, trained further on your images (*fine-tuned*)",
}
MORE_LABELS = {
    MoreLabels.PAYING: "More labelled images would help.",
    MoreLabels.LEVELLED: "More labelled images would add little.",
    MoreLabels.UNPROVEN: "More labelled images may help, but the gain is too small to be sure of.",
}


def percent(found: Interval) -> str:
    return f"{found.mean:.1%} ({found.low:.1%} to {found.high:.1%})"


def _has_learned(outcome: Outcome) -> bool:
    return outcome.accuracy.low > 1 / len(outcome.classes)


def _model(page: Page) -> str:
    outcome = page.results[Assessed].outcome
    made = MADE[page.results[Advised].advice.regime]
    if not _has_learned(outcome):
        return (
            "**Nothing that was tried is clearly better than chance.** The best of three ways is "
            f"saved all the same: {made}."
        )
    return (
        f"**Your model is trained and ready.** It sorts images into your {len(outcome.classes):,} "
        f"classes. Three ways to make it were tried, and the best was {made}."
    )


def _figure(page: Page) -> str:
    outcome = page.results[Assessed].outcome
    images = len(outcome.labels)
    basis = (
        f"on {count(images, 'test image')} that played no part in making or choosing it"
        if "test" in page.results[SplitImages].used.split
        else f"on all {images:,} images, each judged by a model made and chosen without it"
    )
    return (
        f"**The figure to quote: {percent(outcome.accuracy)}.** That is the share of a class that "
        f"it gets right, averaged over the classes (*balanced accuracy*), with a {page.level} "
        f"confidence interval. It was measured {basis}. By guessing, chance is "
        f"{1 / len(outcome.classes):.1%}."
        + ("" if _has_learned(outcome) else " The score cannot be told from chance.")
    )


def _next_step(outcome: Outcome) -> str:
    if not _has_learned(outcome) and outcome.groups < FEW:
        return "**Next: add images.** With so few to score on, even a good model could not show it."
    if not _has_learned(outcome):
        return "**Next: check that the labels are right,** and that the images show the difference."
    sure = sum(suspect.confidence >= SURE for suspect in outcome.suspects)
    if sure:
        some = count(sure, "label") + (" or more" if sure == len(outcome.suspects) else "")
        step = f"check {some} that the model [firmly doubts](#which-labels-are-wrong)."
    elif outcome.forecast and outcome.forecast.verdict != MoreLabels.PAYING:
        step = "try it on new images, with the command below."
    else:
        step = "label more images, and run the study again."
    return f"**Next: {step}** {more_labels(outcome)}"


def more_labels(outcome: Outcome) -> str:
    if not outcome.forecast:
        return "These results are too few or too unsteady to forecast what more labels would give."
    verdict, twice, four_times = vars(outcome.forecast).values()
    return (
        f"{MORE_LABELS[verdict]} Expect {percent(twice)} with twice as many, and "
        f"{percent(four_times)} with four times as many."
    )


def _cautions(page: Page) -> Iterator[str]:
    reading = page.results[SplitImages].reading
    outcome = page.results[Assessed].outcome
    yield from map(text, reading.cautions)
    careless = page.results[Frozen].choice.careless
    if careless and careless > outcome.accuracy.high:
        yield (
            f"Many images are [related](#related-images). A split that ignored this would have "
            f"claimed {careless:.0%}, which new images would not bear out."
        )
    if outcome.groups < FEW:
        yield f"The evidence is thin: only {outcome.groups} independent images were scored."
    if page.context.missing:
        yield (
            f"The ready-made network {text(page.context.missing)} could not be downloaded, and was "
            "left out. Run the study again once you are online; it may do better."
        )


def findings(page: Page) -> None:
    items = [_model(page), _figure(page), _next_step(page.results[Assessed].outcome)]
    say("::: findings\n" + "\n".join(f"- {item}" for item in items) + "\n:::")
    if cautions := list(_cautions(page)):
        say("::: {.findings .cautions}\n" + "\n".join(f"- {one}" for one in cautions) + "\n:::")


def use_it(page: Page) -> None:
    command = f"{page.context.program} predict {shlex.quote(page.context.model)} PATH"
    html(
        f'<p class="rebuild"><b>Use it</b> <code class="whole">{text(command)}</code>'
        "Type this in a terminal, in any folder, with an image or a folder of images in place of "
        "PATH. It prints a label for each; add <code>&gt; labels.csv</code> to save them.</p>"
    )
    if unlabelled := page.results[SplitImages].reading.unlabelled:
        say(
            f"Your folder has {count(len(unlabelled), 'image')} without a label. The model’s "
            "answers are in `unlabelled.csv`, beside this page."
        )
