"""The rows that are drawn → their positions under t-SNE, UMAP and MDS."""

import pandas as pd

from phystour.embed.embed import embed as embed_table
from phystour.settings.embed import EmbedSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table


def run(job: Job, embed: EmbedSettings) -> None:
    results = Results(job)
    sample, table = results.sample, results.sample_prepared
    columns = {"row": results.dataset.values.index[sample.rows].to_numpy()}
    del results
    if table.shape[1] > 2:
        progress(f"Embedding {len(table):,} rows.")
    pictures, embeddings = embed_table(table, sample.weights, embed, job.seed, job.threads)
    for name, picture in pictures.items():
        columns[f"{name}_1"], columns[f"{name}_2"] = picture.T
    write_table(job.folder / "embeddings.parquet", pd.DataFrame(columns))
    write_result(job.folder / "embed.json", embeddings)
    for note in embeddings.notes:
        progress(note)
