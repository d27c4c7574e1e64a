# phystour: from a table to a report. The settings are described in docs/settings.md.


include: "workflow/Snakefile"


rule all:
    default_target: True
    input:
        rules.analyse.input,
