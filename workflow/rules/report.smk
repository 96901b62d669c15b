from convbook.pipeline import quarto, sources
from convbook.pipeline.schema import Chapters

QUOTED = ["workflow/convbook/cnn/net.py", "workflow/convbook/training/plain.py"]
CHAPTERS = settings.only(Chapters)
CHECKED = ["report/check_net.js"]
CHECKED += [f"report/players/{name}.js" for name in ("layers", "net", "packing")]
JUDGES = ["config/published.yaml", *sources.matching("*/claims.py")]


rule judge_claims:
    """Judge every claim in config/published.yaml."""
    input:
        results=pipeline.all_above(figures=False),
    output:
        table="<tables>/claims.csv",
        entries="<stored>/arrays/ledger.json",
    log:
        LOG,
    params:
        **script("judge_claims", JUDGES, settings=CHAPTERS),
    message:
        WHY
    shell:
        RUN


if quarto.to_install():

    rule install_quarto:
        """Install the pinned Quarto into the user's cache, once."""
        output:
            quarto.to_install(),
        log:
            f"{settings.results}/logs/install_quarto.log",
        priority: 2  # without a network, say so before training
        localrule: True
        params:
            command=lambda wildcards: pipeline.command_for("install_quarto"),
        message:
            "install_quarto, because PATH has none that is new enough"
        shell:
            "{params.command} 2>&1 | tee {log:q}"


rule check_figure:
    """See whether the page's JavaScript computes the trained net as torch does."""
    input:
        pipeline.quarto,
        dataset=made_by("load_digits"),
        run=made_by("replay_cnn"),
    output:
        agreement="<stored>/arrays/cnn_agreement.json",
    log:
        LOG,
    params:
        **script("check_figure", CHECKED, quarto=lambda: quarto.chosen().version),
    message:
        WHY
    shell:
        RUN


rule render_report:
    """Render the page with Quarto."""
    input:
        pipeline.quarto,
        results=pipeline.all_above(figures=True),
    output:
        page="<stored>/report.html",
        executed="<stored>/private/report_cells.json",
    log:
        LOG,
    params:
        **pipeline.page("report.qmd", CHAPTERS, quoted=QUOTED),
    message:
        WHY
    shell:
        RUN


rule report:
    """Stage: all the others, the ledger of claims, and report.html."""
    input:
        targets.everything("chapters"),
    message:
        DONE
