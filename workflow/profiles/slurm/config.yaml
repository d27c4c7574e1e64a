# Each rule asks for its own threads, memory and run time; a retry asks for more of both.
executor: slurm
jobs: 50
retries: 1
latency-wait: 30
keep-going: true
rerun-incomplete: true
