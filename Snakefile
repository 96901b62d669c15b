import sys
from pathlib import Path

sys.path.insert(0, str(Path(workflow.basedir) / "workflow"))

from convbook.pipeline import settings, wiring
from convbook.pipeline.wiring import RUN, figures, products, script

with wiring.refusing():
    given = workflow.config_settings
    config = settings.load(given.configfiles, given.config_args)
wiring.prepare_jobs()
COMMAND = wiring.invocation(given.configfiles, given.config_args)


pathvars:
    results=config["results"],
    tables="<results>/tables",
    logs="<results>/logs",


include: "workflow/rules/data.smk"
include: "workflow/rules/kernels.smk"
include: "workflow/rules/cnn.smk"
include: "workflow/rules/transfer.smk"
include: "workflow/rules/duck.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/picture.smk"
include: "workflow/rules/study.smk"


rule all:
    default_target: True
    input:
        rules.report.input,
