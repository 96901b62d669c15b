THERE = dict(results=STUDY, logs=f"{STUDY}/logs")


rule assess_model:
    input:
        answers="<study>/arrays/answers.npz",
        split="<study>/arrays/split.npz",
    output:
        outcome="<study>/arrays/outcome.json",
        predictions="<study>/predictions.csv",
    log:
        "<study>/logs/assess_model.log",
    params:
        **script(
            "assess_model", images=IMAGES, confidence=CONFIDENCE, bit_depth=config["bit_depth"]
        ),
    shell:
        RUN


rule plot_study:
    input:
        curves="<study>/curves.csv",
        outcome="<study>/arrays/outcome.json",
    output:
        **figures("study_curves", "study_confusion"),
    log:
        "<logs>/plot_study.log",
    pathvars:
        **THERE,
    params:
        **script("plot_study"),
    shell:
        RUN


FINDINGS = products(rules.split_images, rules.advise, rules.assess_model, rules.plot_study)


use rule render_report as study_render with:
    input:
        QUARTO,
        results=FINDINGS,
    pathvars:
        **THERE,
    params:
        **wiring.page(
            "study.qmd",
            {key: config[key] for key in ("study", "statistics")},
            name=Path(IMAGES).resolve().name,
            model=f"{STUDY}/model",
            command=COMMAND,
        ),


use rule publish_report as study_publish with:
    pathvars:
        **THERE,


rule study:
    input:
        REPEATS,
        FINDINGS,
        products(rules.export_model, rules.study_render, rules.study_publish),
