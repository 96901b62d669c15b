from convbook.pipeline.places import folder_name


def only(*keys):
    return {key: config["study"][key] for key in keys}


if not config["images"]:

    rule study:
        input:
            wiring.needs("study", "--config images=DIR"),

else:
    from convbook.study.folder import manifest_hash

    IMAGES = config["images"]
    STUDY = f"{config['results']}/studies/{folder_name(IMAGES)}"
    with wiring.refusing():
        wiring.check_apart(IMAGES, config["results"])
        WEIGHTS = config["study"]["weights"]
        WEIGHTS = WEIGHTS and wiring.existing_file("study.weights", WEIGHTS)
    TRAINING = only("device", "head_penalty", "tuned_blocks", "tuning_rate", "tuning_epochs")
    TRAINING |= only("scratch_epochs", "mirror")
    CONFIDENCE = config["statistics"]["confidence"]

    pathvars:
        study=STUDY,

    include: "study_training.smk"
    include: "study_report.smk"
