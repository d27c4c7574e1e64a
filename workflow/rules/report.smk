rule draw_overview:
    """Draw the table and its densities as PNG and PDF. The outputs list the figures."""
    input:
        needs("figures/overview", "figures/density"),
    output:
        f"{DATASET}figures/overview.json",
        f"{DATASET}figures/density.json",
    log:
        f"{DATASET}logs/draw-overview.log",
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(5),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} figures/overview figures/density 2> {{log:q}}"


rule draw_findings:
    """Draw the findings as PNG and PDF. The output lists the figures."""
    input:
        needs("figures/findings"),
    output:
        f"{DATASET}figures/findings.json",
    log:
        f"{DATASET}logs/draw-findings.log",
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(5),
    shell:
        f"{COMPUTE} {{wildcards.dataset:q}} figures/findings 2> {{log:q}}"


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
        f"{COMPUTE} . report 2> {{log:q}}"
