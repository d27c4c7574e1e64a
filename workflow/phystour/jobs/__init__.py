"""An analysis as Snakemake jobs: their settings and files, and the command that starts them."""
