rule search:
    """Search for the best views under one index."""
    input:
        PREPARED,
        stage_results("search-{item}"),
    output:
        DATASET + "searches/{item}.json",
        receipt=DATASET + "receipts/search-{item}",
    log:
        DATASET + "logs/search-{item}.log",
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
        DATASET + "views.json",
        receipt=DATASET + "receipts/views",
    log:
        DATASET + "logs/views.log",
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


rule plan_tours:
    """Choose the planes that each tour visits."""
    input:
        SAMPLED,
        stage_results("tours"),
    output:
        DATASET + "tours.json",
        DATASET + "planes.json",
        DATASET + "edges.parquet",
        receipt=DATASET + "receipts/tours",
    log:
        DATASET + "logs/tours.log",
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
        DATASET + "rating.json",
        DATASET + "speed.json",
        receipt=DATASET + "receipts/rating",
    log:
        DATASET + "logs/rating.log",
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
