# Published physics data. The files are fetched once into $PHYSTOUR_DATA.
title: phystour on published data
seed: 0

datasets:
  pdfsense: &pdfsense
    title: PDFSense residuals, by type of experiment
    description: >-
      How the residuals of 2,808 data points respond to the CT14HERA2 Hessian error sets (Wang,
      Hobbs, Doyle, Gao, Hou, Nadolsky and Olness, arXiv:1803.02777; packaged by Stuart Lee),
      prepared as by Cook, Laa and Valencia, arXiv:1806.09742.
    source:
      url: https://raw.githubusercontent.com/sa-lee/liminal/9160642604732158a866d775c3a8441cf2882698/data/pdfsense.rda
      sha256: 54c2221f6d20f63c2e58b7ad13e09ed5c1f0adda76a3963faac8ddb87d9c5c2e
    kind: residuals
    columns: {use: ["X1:X56"], labels: [ID, pt, x, mu]}
    lookup:
      experiment:
        url: https://raw.githubusercontent.com/botingw/PDFsense/ee85100afd3b851ed8b870b6652ef085e3161ee8/quick_data/metadata_samept_data_CT14HERA2NNLO.dat
        sha256: fa51f95591d56efa25123bd402332ccbfec591790426c26d0c40f7d2fb99102d
        key: ID
    group:
      column: Type
      names: {1: deep inelastic, 2: vector boson, 5: jets and top}
    prepare: {scale: none, components: 6, rescale: range}
    pursue: {indexes: [overlap, lda, entropy], views: 1}
    relations: false
    clusters: false

  pdfsense_unit_rows:
    <<: *pdfsense
    title: PDFSense residuals, each row of length 1
    description: >-
      The same points with their lengths divided out. That shows the directions more clearly, but
      hides how sensitive each point is, and draws arcs that are artefacts.
    kind: table
    prepare: {scale: none, unit_rows: true, components: 6, rescale: range}
    pursue: {indexes: [overlap]}
    outliers: false

  pdfsense_jets:
    <<: *pdfsense
    title: PDFSense residuals of jet and top data, by experiment
    description: The 913 points of one type, with principal components of their own.
    where: Type == 5
    group: experiment
    pursue: {indexes: [overlap]}

  gw170817:
    title: GW170817
    description: >-
      Posterior samples of the neutron-star merger (LIGO and Virgo), as used by Laa and Cook,
      arXiv:1902.00181.
    source: &gw170817
      url: https://raw.githubusercontent.com/uschiLaa/paper-ppi/17d2151985d58e6ae868484f171b3f1f2b8d290a/data/samples.csv
      sha256: df055a19e56c026f748f2bedba638451dbe19b40a17a93ee4d2f106d66459e08
    columns:
      labels: {m1: $m_1$, m2: $m_2$, L1: $\Lambda_1$, L2: $\Lambda_2$, R1: $R_1$, R2: $R_2$}
      units: {m1: $M_\odot$, m2: $M_\odot$, R1: km, R2: km}

  bbh:
    title: A binary black hole
    description: >-
      Posterior samples for a simulated signal (Smith et al., 2016), as used by Laa and Cook. No
      column is removed by hand.
    source: &bbh
      url: https://raw.githubusercontent.com/uschiLaa/paper-ppi/17d2151985d58e6ae868484f171b3f1f2b8d290a/data/posterior_samples.csv
      sha256: 27672d0b87a370a9fe7cd8c2fe9166506efda41a7ec873710b50a31427cdfd49
    columns:
      periodic: {ra: 2pi, phi_jl: 2pi, psi: pi}
      units: {m1: $M_\odot$, m2: $M_\odot$, time: s, distance: Mpc, ra: rad, dec: rad}

  gaia:
    title: Gaia's excess noise around NGC 2323
    description: >-
      The significance of the astrometric excess noise spans seven decades. The data is from
      ESA/Gaia/DPAC, extracted by Simón Pedro González.
    source:
      url: https://raw.githubusercontent.com/simonpedrogonzalez/scludam/347118f826cbbcd0d218cce7eed1814fd0247d8a/tests/data/ngc2323_data.fits
      sha256: 4fdbd30a00651af0ac0dcf87cdbc36ac26c3c22f15222160bb548cef69b3470b
    columns: {use: [astrometric_excess_noise_sig]}
    density: {astrometric_excess_noise_sig: {}}
    overview: false
    outliers: false
    clusters: false

  b_anomalies:
    title: A six-coefficient fit to the B anomalies
    description: >-
      78 points of a fit of Wilson coefficients, from Ursula Laa. The file has seven names for eight
      fields; the unnamed one looks like chi2. With six coefficients, 1σ is Δχ² = 7.04.
    source:
      url: https://raw.githubusercontent.com/uschiLaa/TourrGuiD3_oldVersion/cd69641b91f9b2b03aa8596f2760d1049c86d617/bAnomalies.csv
      sha256: 09e7bbbe09016b7692e024950bdfb42eb05545f698417fa26d50925296d73c83
    kind: scan
    columns:
      names: [C7, C9, C10, C7P, C9P, C10P, chi2, CL]
      use: ["C7:C10P"]
      roles: {chi2: statistic, CL: label}
      labels: {C7: $C_7$, C9: $C_9$, C10: "$C_{10}$", C7P: $C_7'$, C9P: $C_9'$, C10P: "$C_{10}'$"}
    group:
      where: chi2 < min(chi2) + 7.04
      title: fit quality
      names: {true: within 1σ, false: beyond 1σ}
    pursue: {indexes: [overlap, lda]}
    embed: false

  # The four final views of Laa and Cook, with their scaling and their choice of columns.
  paper_gw170817_L1: &paper
    title: "Laa and Cook: GW170817 without m2"
    description: Their view reaches a splines index of 0.9868.
    source: *gw170817
    columns: {drop: [m2]}
    prepare: {scale: range}
    pursue: {indexes: [splines], views: 1}
    tours: [guided]
    constraints: false
    embed: false
    relations: false
    outliers: false
    clusters: false
    density: false
    overview: false

  paper_gw170817_L2:
    <<: *paper
    title: "Laa and Cook: GW170817 without m2 and L1"
    description: Their view reaches a splines index of 0.9843.
    columns: {drop: [m2, L1]}

  paper_bbh_sky:
    <<: *paper
    title: "Laa and Cook: the black holes without m2 and chi_eff"
    description: Their view reaches a splines index of 0.9725. With tic, it is of time, ra and dec.
    source: *bbh
    columns: {drop: [m2, chi_eff]}
    pursue: {indexes: [splines, tic], views: 1}

  paper_bbh_spins:
    <<: *paper
    title: "Laa and Cook: the black holes without the sky position and time too"
    description: Their view reaches a splines index of 0.7947.
    source: *bbh
    columns: {drop: [m2, chi_eff, time, ra, dec]}
