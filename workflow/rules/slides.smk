rule render_slides:
    """Render the lecture with Quarto."""
    input:
        pipeline.quarto,
        results=pipeline.all_above(figures=True, shelf="chapters"),
    output:
        page="<stored>/slides.html",
        executed="<stored>/private/slides_cells.json",
    log:
        LOG,
    pathvars:
        stored=shelf("teaching"),
    params:
        **pipeline.page("slides.qmd", CHAPTERS, quoted=QUOTED, form="revealjs"),
    message:
        WHY
    shell:
        RUN


rule slides:
    """For a class: slides.html, a lecture of 90 minutes with the live figures."""
    input:
        targets.stage("slides"),
    message:
        DONE
