# A first course in looking at many dimensions. It needs no network.
title: Seeing in many dimensions
seed: 0

datasets:
  equal_statistics:
    title: Equal statistics, different pictures
    description: >-
      Four simulated sets with the same means, variances and correlation, after Anscombe (1973).
    source: {simulate: equal_statistics, rows: 1200}
    group: set
    pursue: {indexes: [overlap, lda]}
    overview: false
    embed: false
    relations: false
    outliers: false
    clusters: false
    density: false

  iris:
    title: Iris
    description: Four lengths, in cm, of 150 flowers of three species (Fisher, 1936).
    source: {example: iris}
    group: species
    prepare: {scale: none}
    clusters: {method: kmeans, k: 3, components: 2}
    embed: {tsne: {perplexity: [5, 30]}, mds: {}}
    pursue: {indexes: [lda]}
    tours: [grand, little, guided, radial]
    relations: false
    outliers: false

  digits:
    title: Handwritten digits
    description: 1,797 images of 8 × 8 pixels (Alpaydin and Kaynak, 1998).
    source: {example: digits}
    group: digit
    prepare: {scale: none, components: 12}
    embed: {tsne: {}, umap: {}, mds: {}}
    pursue: {indexes: [overlap]}
    relations: false
    outliers: false
    clusters: false
    density: false

  cube_3: &cube
    title: A cube
    description: The corners of a simulated wire frame. A tour of it looks like a turning solid.
    source: {simulate: cube_3}
    tours: {kinds: [grand], edges: nearest}
    overview: false
    embed: false
    pursue: false
    relations: false
    outliers: false
    clusters: false
    density: false

  cube_4:
    <<: *cube
    title: A cube in four dimensions
    description: Simulated. It has 16 corners and 32 edges, and seems to turn inside out.
    source: {simulate: cube_4}

  cube_7:
    <<: *cube
    title: A cube in seven dimensions
    description: Simulated. Most projections of its 128 corners already look Gaussian.
    source: {simulate: cube_7}

  hollow_sphere: &sphere
    <<: *cube
    title: A hollow sphere in five dimensions
    description: Simulated. Every projection is a filled disc; choose the slice tour to see a ring.
    source: {simulate: hollow_sphere, rows: 8000}
    tours: {kinds: [grand], slice: 0.08}

  full_sphere:
    <<: *sphere
    title: A full sphere in five dimensions
    description: Simulated. Its projections are much like the hollow one's, but its slice is full.
    source: {simulate: full_sphere, rows: 8000}
