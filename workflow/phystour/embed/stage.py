"""The rows that are drawn → their positions under t-SNE, UMAP and MDS."""

import pandas as pd

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.core.subsample import Subsample
from phystour.embed.embed import embed
from phystour.embed.results import Embeddings
from phystour.settings.embed import EmbedSettings


def embed_sample(
    dataset: Dataset,
    sample: Subsample,
    sample_prepared: Floats,
    settings: EmbedSettings,
    seed: int,
    threads: int,
) -> WithTables[Embeddings]:
    if sample_prepared.shape[1] > 2:
        progress(f"Embedding {len(sample.rows):,} rows.")
    pictures, embeddings = embed(sample_prepared, sample.weights, settings, seed, threads)
    columns = {"row": dataset.values.index[sample.rows].to_numpy()}
    for name, picture in pictures.items():
        columns[f"{name}_1"], columns[f"{name}_2"] = picture.T
    for note in embeddings.notes:
        progress(note)
    return WithTables(embeddings, {"embeddings": pd.DataFrame(columns)})
