rule measure_skew:
    """Find the most skewed column."""
    input:
        needs("skew"),
    output:
        f"{DATASET}skew.json",
    log:
        f"{DATASET}logs/skew.log",
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} skew 2> {{log:q}}"
