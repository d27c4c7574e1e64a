"""The prior that a sampler's files hold or define. Nothing that they name is imported or run."""
