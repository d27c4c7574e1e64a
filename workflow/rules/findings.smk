rule find_relations:
    """Look for short formulas between the columns, and for a catalogue's scaling laws."""
    input:
        needs("relations", "laws"),
    output:
        f"{DATASET}relations.json",
        f"{DATASET}laws.json",
    log:
        f"{DATASET}logs/relations.log",
    priority: 4
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} relations laws 2> {{log:q}}"


rule find_outliers:
    """Rank the rows by a robust distance."""
    input:
        needs("outliers"),
    output:
        f"{DATASET}outliers.json",
        f"{DATASET}outliers.parquet",
    log:
        f"{DATASET}logs/outliers.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: threads_for("outliers")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} outliers --threads {{threads}} 2> {{log:q}}"


rule find_clusters:
    """Cluster the principal components, and look for compact overdensities."""
    input:
        needs("clusters"),
    output:
        f"{DATASET}clusters.json",
        f"{DATASET}clusters.parquet",
        f"{DATASET}members.parquet",
    log:
        f"{DATASET}logs/clusters.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} clusters 2> {{log:q}}"


rule fit_densities:
    """Fit densities and mixtures, and test each column for modes."""
    input:
        needs("density"),
    output:
        f"{DATASET}density.json",
        f"{DATASET}memberships.parquet",
    log:
        f"{DATASET}logs/density.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} density 2> {{log:q}}"


rule find_constraints:
    """Give a posterior's intervals and limits, and compare it with its prior."""
    input:
        needs("constrained", "constraints"),
    output:
        f"{DATASET}constraints.json",
        f"{DATASET}constrained.json",
    log:
        f"{DATASET}logs/constraints.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} constrained constraints 2> {{log:q}}"


rule compare_runs:
    """Measure the tension between each pair of posteriors."""
    input:
        needs("tension"),
    output:
        f"{DATASET}tension.json",
    log:
        f"{DATASET}logs/tension.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} tension 2> {{log:q}}"


rule analyse_runs:
    """Analyse each of several posteriors by itself, into the subfolders that the output lists."""
    input:
        needs("runs", "run_folders"),
    output:
        f"{DATASET}runs.json",
        f"{DATASET}run_folders.json",
    log:
        f"{DATASET}logs/runs.log",
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
        runtime=minutes(60),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} runs run_folders 2> {{log:q}}"


rule describe_fit:
    """Answer the questions of a parameter scan, or of a table of residuals."""
    input:
        needs("scan", "residuals"),
    output:
        f"{DATASET}scan.json",
        f"{DATASET}residuals.json",
    log:
        f"{DATASET}logs/fit.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} scan residuals 2> {{log:q}}"


rule summarise:
    """Rank the findings, gather the main numbers, and list what the folder holds."""
    input:
        needs("findings", "summary", "constraint_table", "contents"),
    output:
        report(f"{DATASET}summary.json", category="{dataset}"),
        f"{DATASET}findings.json",
        f"{DATASET}constraint_table.json",
        f"{DATASET}contents.json",
    log:
        f"{DATASET}logs/summarise.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(2),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} findings summary constraint_table contents 2> {{log:q}}"
