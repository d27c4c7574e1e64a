rule search:
    """Search for the best views under one index."""
    input:
        PREPARED,
        stage_results("search-{item}"),
    output:
        f"{DATASET}searches/{{item}}.json",
        receipt=f"{DATASET}receipts/search-{{item}}",
    log:
        f"{DATASET}logs/search-{{item}}.log",
    conda:
        ENVIRONMENT
    threads: threads_for("search")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(20),
    params:
        job=job("search-{item}"),
    shell:
        STEP


rule test_views:
    """Test each view on held-out rows, and state it in the columns."""
    input:
        PREPARED,
        searches,
        stage_results("views"),
    output:
        f"{DATASET}views.json",
        receipt=f"{DATASET}receipts/views",
    log:
        f"{DATASET}logs/views.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    params:
        job=job("views"),
    shell:
        STEP


rule state_planes:
    """Check the planes that the config names against the columns."""
    input:
        PREPARED,
    output:
        f"{DATASET}planes.json",
        receipt=f"{DATASET}receipts/planes",
    log:
        f"{DATASET}logs/planes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(0),
        runtime=minutes(0),
    params:
        job=job("planes"),
    shell:
        STEP


rule plan_tours:
    """Choose the planes that each tour visits."""
    input:
        SAMPLED,
        stage_results("tours"),
    output:
        f"{DATASET}tours.json",
        f"{DATASET}edges.parquet",
        receipt=f"{DATASET}receipts/tours",
    log:
        f"{DATASET}logs/tours.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(2),
    params:
        job=job("tours"),
    shell:
        STEP


rule rate_indexes:
    """Rate indexes on simulated problems."""
    output:
        f"{DATASET}rating.json",
        f"{DATASET}speed.json",
        receipt=f"{DATASET}receipts/rating",
    log:
        f"{DATASET}logs/rating.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(0),
        runtime=minutes(0),
    params:
        job=job("rating"),
    shell:
        STEP
