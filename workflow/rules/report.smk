rule draw:
    """Draw one topic's figures as PNG and PDF, with their numbers."""
    input:
        drawn_from,
    output:
        f"{DATASET}figures/{{item}}.json",
        receipt=f"{DATASET}receipts/draw-{{item}}",
    log:
        f"{DATASET}logs/draw-{{item}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(5),
    params:
        job=job("draw-{item}"),
    shell:
        STEP


rule animate:
    """Render each tour as GIF and MP4."""
    input:
        SAMPLED,
        stage_results("animate"),
    output:
        f"{DATASET}animate.json",
        receipt=f"{DATASET}receipts/animate",
    log:
        f"{DATASET}logs/animate.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(2),
    params:
        job=job("animate"),
    shell:
        STEP


rule build_report:
    """Assemble the one-file report."""
    input:
        report_inputs(),
        tables=[f"{OUT}{folder}/table.parquet" for folder in plan.datasets],
    output:
        update(report(f"{OUT}report.html")),
        receipt=f"{OUT}receipts/report",
    log:
        f"{OUT}logs/report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(2),
    params:
        job=lambda wildcards: plan.job(REPORT, "report"),
    shell:
        STEP
