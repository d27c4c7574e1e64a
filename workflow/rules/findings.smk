rule find_relations:
    """Look for short formulas between the columns."""
    input:
        TABLE,
    output:
        f"{DATASET}relations.json",
        receipt=f"{DATASET}receipts/relations",
    log:
        f"{DATASET}logs/relations.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    params:
        job=job("relations"),
    shell:
        STEP


rule find_outliers:
    """Rank the rows by a robust distance."""
    input:
        SAMPLED,
    output:
        f"{DATASET}outliers.json",
        f"{DATASET}outliers.parquet",
        receipt=f"{DATASET}receipts/outliers",
    log:
        f"{DATASET}logs/outliers.log",
    conda:
        ENVIRONMENT
    threads: threads_for("outliers")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(10),
    params:
        job=job("outliers"),
    shell:
        STEP


rule find_clusters:
    """Cluster the principal components."""
    input:
        PREPARED,
    output:
        f"{DATASET}clusters.json",
        f"{DATASET}clusters.parquet",
        receipt=f"{DATASET}receipts/clusters",
    log:
        f"{DATASET}logs/clusters.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    params:
        job=job("clusters"),
    shell:
        STEP


rule fit_densities:
    """Fit densities and mixtures, and test each column for modes."""
    input:
        TABLE,
    output:
        f"{DATASET}density.json",
        f"{DATASET}memberships.parquet",
        receipt=f"{DATASET}receipts/density",
    log:
        f"{DATASET}logs/density.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    params:
        job=job("density"),
    shell:
        STEP


rule summarise:
    """Rank the findings and gather the main numbers."""
    input:
        PREPARED,
        stage_results("summarise"),
    output:
        report(f"{DATASET}summary.json", category="{dataset}"),
        f"{DATASET}findings.json",
        receipt=f"{DATASET}receipts/summarise",
    log:
        f"{DATASET}logs/summarise.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(2),
    params:
        job=job("summarise"),
    shell:
        STEP
