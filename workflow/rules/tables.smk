rule simulate:
    """Make a table that needs no file."""
    output:
        f"{DATASET}source.parquet",
        receipt=f"{DATASET}receipts/simulate",
    log:
        f"{DATASET}logs/simulate.log",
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
        receipt=f"{DATASET}receipts/read",
    log:
        f"{DATASET}logs/read.log",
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


rule caption_columns:
    """Give the columns the config's labels and units."""
    input:
        f"{DATASET}dataset.json",
    output:
        f"{DATASET}captions.json",
        receipt=f"{DATASET}receipts/captions",
    log:
        f"{DATASET}logs/captions.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1),
        runtime=minutes(1),
    params:
        job=job("captions"),
    shell:
        STEP


rule prepare:
    """Scale the table and find its principal components."""
    input:
        TABLE,
    output:
        f"{DATASET}preparation.json",
        f"{DATASET}prepared.parquet",
        f"{DATASET}components.parquet",
        receipt=f"{DATASET}receipts/prepare",
    log:
        f"{DATASET}logs/prepare.log",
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
        f"{DATASET}sample.parquet",
        f"{DATASET}sample.json",
        receipt=f"{DATASET}receipts/sample",
    log:
        f"{DATASET}logs/sample.log",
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
        f"{DATASET}embed.json",
        f"{DATASET}embeddings.parquet",
        receipt=f"{DATASET}receipts/embed",
    log:
        f"{DATASET}logs/embed.log",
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
