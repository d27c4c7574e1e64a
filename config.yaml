# Simulated data with known truth; it needs no network. docs/settings.md describes every key.
title: phystour on simulated data
seed: 0

datasets:
  hidden_spiral:
    title: A spiral that no corner plot shows
    description: >-
      Simulated. Two of eight directions hold a spiral and the other six Gaussian noise; a random
      rotation then mixes them into every column.
    source: {simulate: hidden_spiral, rows: 2000}

  neutron_stars:
    title: A neutron-star merger
    description: >-
      A simulated posterior. The chirp mass is 1.188 solar masses, each tidal deformability goes as
      the sixth power of radius over mass, and distance trades off against inclination.
    source: {simulate: neutron_stars, rows: 2500}
    columns:
      log: [L1, L2]
      labels:
        m1: $m_1$
        m2: $m_2$
        R1: $R_1$
        R2: $R_2$
        L1: $\Lambda_1$
        L2: $\Lambda_2$
        distance: $d_L$
        inclination: $\iota$
      units: {m1: $M_\odot$, m2: $M_\odot$, R1: km, R2: km, distance: Mpc, inclination: rad}
      bounds: {inclination: [0, pi]}

  fit_residuals:
    title: Residuals of a global fit
    description: >-
      Simulated. Each row says how a data point's residual moves along both ends of twelve Hessian
      eigenvectors. Each kind of experiment constrains two directions of its own.
    source: {simulate: fit_residuals, rows: 1800}
    kind: residuals
    columns: {labels: [x]}
    group: kind
    prepare: {scale: none, components: 6}
    pursue: {views: 1}
    relations: false

  excess_noise:
    title: Astrometric excess noise
    description: >-
      Simulated after Gaia's column. Of the positive values, 60% are N(0, 1) noise and 40% are
      log-normal with μ = 2 and σ = 1.3; negative noise is recorded as zero.
    source: {simulate: excess_noise, rows: 12000}
    density: {excess_noise_sig: {}}
    overview: false
    outliers: false
    clusters: false
