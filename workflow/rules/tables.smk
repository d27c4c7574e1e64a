rule read:
    """Turn raw files into a Dataset. Bad input leaves the earlier one in place."""
    input:
        needs("dataset"),
        raw_files,
    output:
        update(f"{DATASET}dataset.json"),
        update(f"{DATASET}table.parquet"),
        update(f"{DATASET}labels.parquet"),
        update(f"{DATASET}rows.parquet"),
    log:
        f"{DATASET}logs/read.log",
    conda:
        ENVIRONMENT
    threads: threads_for("read")
    resources:
        mem_mb=memory(6),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} dataset --threads {{threads}} 2> {{log:q}}"


rule caption_columns:
    """Give the columns the config's labels and units."""
    input:
        needs("captions"),
    output:
        f"{DATASET}captions.json",
    log:
        f"{DATASET}logs/captions.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(1),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} captions 2> {{log:q}}"


rule prepare:
    """Scale the table, find its principal components, and choose the rows that are drawn."""
    input:
        needs("preparation", "sample"),
    output:
        f"{DATASET}preparation.json",
        f"{DATASET}prepared.parquet",
        f"{DATASET}components.parquet",
        f"{DATASET}sample.json",
        f"{DATASET}sample.parquet",
    log:
        f"{DATASET}logs/prepare.log",
    priority: 4
    conda:
        ENVIRONMENT
    threads: threads_for("sample")
    resources:
        mem_mb=memory(3),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} preparation sample --threads {{threads}} 2> {{log:q}}"


rule embed:
    """Run t-SNE, UMAP and MDS on one neighbour graph."""
    input:
        needs("embed"),
    output:
        f"{DATASET}embed.json",
        f"{DATASET}embeddings.parquet",
    log:
        f"{DATASET}logs/embed.log",
    priority: 3
    conda:
        ENVIRONMENT
    threads: threads_for("embed")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(60),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} embed --threads {{threads}} 2> {{log:q}}"
