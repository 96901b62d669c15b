rule render_handout:
    """Typeset the lesson with Quarto and Typst."""
    input:
        pipeline.quarto,
        results=pipeline.all_above(figures=True, shelf="chapters"),
    output:
        page="<stored>/handout.pdf",
        executed="<stored>/private/handout_cells.json",
    log:
        LOG,
    pathvars:
        stored=shelf("teaching"),
    params:
        **pipeline.page("handout.qmd", CHAPTERS, quoted=QUOTED, form="typst"),
    message:
        WHY
    shell:
        RUN


rule handout:
    """For a class: handout.pdf, the lesson without the ledger."""
    input:
        targets.stage("handout"),
    message:
        DONE
