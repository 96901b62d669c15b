from convbook.pipeline.places import PROJECT

with wiring.refusing():
    DRAWING = config["duck"]["drawing"] or PROJECT / "config" / "duck.txt"
    DRAWING = wiring.existing_file("duck.drawing", DRAWING)


rule split_digits:
    input:
        wiring.records_began(),
    output:
        digits="<results>/data/digits.npz",
    log:
        "<logs>/split_digits.log",
    params:
        **script("split_digits", splits=config["digits"]),
    shell:
        RUN


rule draw_duck:
    input:
        wiring.records_began(),
    output:
        scene="<results>/data/scene.npz",
    log:
        "<logs>/draw_duck.log",
    params:
        **script("draw_duck", drawing=DRAWING, shades=config["duck"]["shades"]),
    shell:
        RUN


rule data:
    input:
        products(rules.split_digits, rules.draw_duck),
