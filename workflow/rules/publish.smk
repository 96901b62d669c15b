from convbook.pipeline.targets import FILE_TARGET, TICKETS


rule publish:
    """Copy the current results from the store to the results folder."""
    input:
        targets.to_publish,
    output:
        temp(f"{TICKETS}/{{request}}"),
    localrule: True
    params:
        command=targets.command,
        why=targets.why,
    message:
        WHY
    shell:
        "{params.command} && touch {output:q}"


use rule publish as publish_file with:
    """The same, for one file that was named as a target."""
    input:
        targets.to_publish_file,
    output:
        FILE_TARGET,
