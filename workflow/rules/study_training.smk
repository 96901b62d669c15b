BACKBONE = dict(weights="<study>/arrays/backbone.safetensors", spec="<study>/arrays/backbone.json")
STORE = f"{STUDY}/arrays/store.safetensors"


rule fetch_backbone:
    input:
        wiring.records_began(),
    output:
        **BACKBONE,
    log:
        "<study>/logs/fetch_backbone.log",
    localrule: True
    params:
        **script(
            "fetch_backbone",
            name=config["study"]["backbone"],
            file=WEIGHTS,
            bit_depth=config["bit_depth"],
            size=config["study"]["image_size"],
        ),
    shell:
        RUN


rule encode_images:
    input:
        **BACKBONE,
    output:
        store=update(STORE),
        files="<study>/arrays/files.json",
    log:
        "<study>/logs/encode_images.log",
    threads: 8
    resources:
        **wiring.gpu(config["study"]["device"]),
    params:
        **script(
            "encode_images",
            images=IMAGES,
            manifest=lambda: manifest_hash(Path(IMAGES)),
            study=only("device", "tuned_blocks", "scratch_size"),
            last=STORE,
        ),
    shell:
        RUN


rule split_images:
    input:
        files="<study>/arrays/files.json",
    output:
        split="<study>/arrays/split.npz",
        listing="<study>/images.csv",
    log:
        "<study>/logs/split_images.log",
    params:
        **script(
            "split_images",
            images=IMAGES,
            study=only("group_by_subfolder", "test_share", "val_share"),
        ),
    shell:
        RUN


rule train_study:
    input:
        **BACKBONE,
        store=STORE,
        split="<study>/arrays/split.npz",
    output:
        runs="<study>/blocks/{family}_{seed}.npz",
    log:
        "<study>/logs/train_{family}_{seed}.log",
    resources:
        **wiring.gpu(config["study"]["device"]),
    params:
        **script("train_study", study=TRAINING | only("sizes")),
    shell:
        RUN


REPEATS = expand(
    rules.train_study.output,
    family=["scratch", "pretrained"],
    seed=range(config["study"]["repeats"]),
)


rule advise:
    input:
        repeats=REPEATS,
        split="<study>/arrays/split.npz",
    output:
        runs="<study>/runs.csv",
        curves="<study>/curves.csv",
        advice="<study>/advice.json",
    log:
        "<study>/logs/advise.log",
    params:
        **script("advise", confidence=CONFIDENCE),
    shell:
        RUN


rule export_model:
    input:
        **BACKBONE,
        store=STORE,
        split="<study>/arrays/split.npz",
        repeats=REPEATS,
    output:
        card="<study>/model/model.json",
        weights="<study>/model/model.safetensors",
        answers="<study>/arrays/answers.npz",
    log:
        "<study>/logs/export_model.log",
    resources:
        **wiring.gpu(config["study"]["device"]),
    params:
        **script("export_model", study=TRAINING),
    shell:
        RUN
