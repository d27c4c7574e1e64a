"""What the Snakefile and the command need to plan and start a run."""
