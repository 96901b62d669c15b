rule make_lab:
    """Write the lab's two notebooks, and run the solutions through their checks."""
    input:
        results=pipeline.all_above(figures=True, shelf="chapters"),
    output:
        exercises="<stored>/lab.ipynb",
        solutions="<stored>/lab_solutions.ipynb",
    log:
        LOG,
    pathvars:
        stored=shelf("teaching"),
    params:
        **script("make_lab", settings=CHAPTERS),
    message:
        WHY
    shell:
        RUN


rule lab:
    """For a class: lab.ipynb, a notebook of exercises, and lab_solutions.ipynb."""
    input:
        targets.stage("lab"),
    message:
        DONE
