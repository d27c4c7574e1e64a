"""Non-linear embeddings: t-SNE, UMAP and MDS."""
