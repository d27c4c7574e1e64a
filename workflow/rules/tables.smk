rule simulate:
    """Make a table that needs no file."""
    output:
        DATASET + "source.parquet",
        receipt=DATASET + "receipts/simulate",
    log:
        DATASET + "logs/simulate.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(0),
        runtime=minutes(0),
    params:
        job=job("simulate"),
    shell:
        STEP


rule read:
    """Turn raw files into a Dataset. Bad input leaves the earlier one in place."""
    input:
        raw_files,
    output:
        update(TABLE),
        receipt=DATASET + "receipts/read",
    log:
        DATASET + "logs/read.log",
    conda:
        ENVIRONMENT
    threads: threads_for("read")
    resources:
        mem_mb=memory(6),
        runtime=minutes(10),
    params:
        job=job("read"),
    shell:
        STEP


rule prepare:
    """Scale the table and find its principal components."""
    input:
        TABLE,
    output:
        DATASET + "preparation.json",
        DATASET + "prepared.parquet",
        DATASET + "components.parquet",
        receipt=DATASET + "receipts/prepare",
    log:
        DATASET + "logs/prepare.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3),
        runtime=minutes(5),
    params:
        job=job("prepare"),
    shell:
        STEP


rule sample:
    """Choose the rows that are embedded and drawn."""
    input:
        PREPARED,
    output:
        DATASET + "sample.parquet",
        DATASET + "sample.json",
        receipt=DATASET + "receipts/sample",
    log:
        DATASET + "logs/sample.log",
    conda:
        ENVIRONMENT
    threads: threads_for("sample")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(5),
    params:
        job=job("sample"),
    shell:
        STEP


rule embed:
    """Run t-SNE, UMAP and MDS on one neighbour graph."""
    input:
        SAMPLED,
    output:
        DATASET + "embed.json",
        DATASET + "embeddings.parquet",
        receipt=DATASET + "receipts/embed",
    log:
        DATASET + "logs/embed.log",
    conda:
        ENVIRONMENT
    threads: threads_for("embed")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(60),
    params:
        job=job("embed"),
    shell:
        STEP
