ruleorder: search_and_test_views > search > test_views


rule search_and_test_views:
    """Under the default indexes, one job does both, and loads the compiled kernels once."""
    input:
        needs(*DEFAULT_SEARCHES, "views"),
    output:
        [f"{DATASET}{search}.json" for search in DEFAULT_SEARCHES],
        f"{DATASET}views.json",
        f"{DATASET}view_parts.parquet",
    log:
        f"{DATASET}logs/search.log",
    wildcard_constraints:
        dataset=WITH_DEFAULT_INDEXES,
    priority: 3
    conda:
        ENVIRONMENT
    threads: threads_for("search")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(20),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} {' '.join(DEFAULT_SEARCHES)} views --threads {{threads}} 2> {{log:q}}"


rule search:
    """Search for the best views under one index."""
    input:
        needs("searches/{index}"),
    output:
        f"{DATASET}searches/{{index}}.json",
    log:
        f"{DATASET}logs/search-{{index}}.log",
    priority: 3
    conda:
        ENVIRONMENT
    threads: threads_for("search")
    resources:
        mem_mb=memory(2.5),
        runtime=minutes(20),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} searches/{{wildcards.index}} --threads {{threads}} 2> {{log:q}}"


rule test_views:
    """Test each view on held-out rows, and state it in the columns."""
    input:
        needs("views"),
    output:
        f"{DATASET}views.json",
        f"{DATASET}view_parts.parquet",
    log:
        f"{DATASET}logs/views.log",
    priority: 3
    conda:
        ENVIRONMENT
    threads: threads_for("search")
    resources:
        mem_mb=memory(2),
        runtime=minutes(10),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} views --threads {{threads}} 2> {{log:q}}"


rule state_planes:
    """Check the planes that the config names against the columns."""
    input:
        needs("planes"),
    output:
        f"{DATASET}planes.json",
    log:
        f"{DATASET}logs/planes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(1),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} planes 2> {{log:q}}"


rule make_tours:
    """Choose the planes that each tour visits, and render it as GIF and MP4."""
    input:
        needs("tours", "animate"),
    output:
        f"{DATASET}tours.json",
        f"{DATASET}edges.parquet",
        f"{DATASET}animate.json",
    log:
        f"{DATASET}logs/tours.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(4),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} tours animate 2> {{log:q}}"


rule rate_indexes:
    """Rate indexes on simulated problems."""
    input:
        needs("rating"),
    output:
        f"{DATASET}rating.json",
        f"{DATASET}speed.json",
    log:
        f"{DATASET}logs/rating.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(0),
        runtime=minutes(0),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} rating 2> {{log:q}}"
