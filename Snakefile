import sys
from pathlib import Path

sys.path.insert(0, str(Path(workflow.basedir) / "workflow"))

from convbook.editing.summary import Summary
from convbook.pipeline.steps import Each, Earlier, shelf
from convbook.pipeline.userfiles import user_file
from convbook.pipeline.wiring import DONE, LOG, RUN, WHY, Pipeline, figures, gpu

pipeline = Pipeline(workflow)
settings = pipeline.settings
script = pipeline.script
made_by = pipeline.made_by
after = pipeline.after
targets = pipeline.targets
summary = Summary(pipeline)


# A job writes into the store, under the digest of its recipe. Its outputs get the same paths in
# the results folder, as copies. docs/stages.md says more.
pathvars:
    stored=shelf("chapters"),
    tables="<stored>/tables",


include: "workflow/rules/data.smk"
include: "workflow/rules/kernels.smk"
include: "workflow/rules/cnn.smk"
include: "workflow/rules/transfer.smk"
include: "workflow/rules/duck.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/slides.smk"
include: "workflow/rules/handout.smk"
include: "workflow/rules/lab.smk"
include: "workflow/rules/picture.smk"
include: "workflow/rules/study.smk"
include: "workflow/rules/publish.smk"


rule all:
    """The same as the target report."""
    default_target: True
    input:
        rules.report.input,
    message:
        DONE


onstart:
    pipeline.begin()
    summary.begin(log)


onsuccess:
    pipeline.end()
    summary.end()


onerror:
    pipeline.end()
