rule find_relations:
    """Look for short formulas between the columns."""
    input:
        TABLE,
    output:
        DATASET + "relations.json",
        receipt=DATASET + "receipts/relations",
    log:
        DATASET + "logs/relations.log",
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
        DATASET + "outliers.json",
        DATASET + "outliers.parquet",
        receipt=DATASET + "receipts/outliers",
    log:
        DATASET + "logs/outliers.log",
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
        DATASET + "clusters.json",
        DATASET + "clusters.parquet",
        receipt=DATASET + "receipts/clusters",
    log:
        DATASET + "logs/clusters.log",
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
        DATASET + "density.json",
        DATASET + "memberships.parquet",
        receipt=DATASET + "receipts/density",
    log:
        DATASET + "logs/density.log",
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
        report(DATASET + "summary.json", category="{dataset}"),
        DATASET + "findings.json",
        receipt=DATASET + "receipts/summarise",
    log:
        DATASET + "logs/summarise.log",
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
