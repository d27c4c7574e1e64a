rule draw:
    """Draw one topic's figures as PNG and PDF, with their numbers."""
    input:
        drawn_from,
    output:
        DATASET + "figures/{item}.json",
        receipt=DATASET + "receipts/draw-{item}",
    log:
        DATASET + "logs/draw-{item}.log",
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
        DATASET + "animate.json",
        receipt=DATASET + "receipts/animate",
    log:
        DATASET + "logs/animate.log",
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
    output:
        report(OUT + "report.html"),
        receipt=OUT + "receipts/report",
    log:
        OUT + "logs/report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(0),
        runtime=minutes(0),
    params:
        job=lambda wildcards: plan.job(REPORT, "report"),
    shell:
        STEP
