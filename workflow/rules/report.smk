rule draw:
    """Draw one topic's figures as PNG and PDF, with their numbers. The output lists them."""
    input:
        needs("figures/{topic}"),
    output:
        f"{DATASET}figures/{{topic}}.json",
    log:
        f"{DATASET}logs/draw-{{topic}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(5),
    shell:
        "{COMPUTE} {wildcards.dataset:q} figures/{wildcards.topic} 2> {log:q}"


rule build_report:
    """Assemble the one-file report."""
    input:
        plan.needs(REPORT, ["report"]),
        plan.results(),
    output:
        update(report(f"{OUT}report.html")),
    log:
        f"{OUT}{STATE}/report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1.5),
        runtime=minutes(2),
    shell:
        "{COMPUTE} . report 2> {log:q}"
