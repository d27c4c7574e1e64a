"""PCA, t-SNE and UMAP of all of Fashion-MNIST, beside scikit-learn, openTSNE and umap-learn.

python benchmarks/embeddings.py [FOLDER]    (needs Debian's dataset-fashion-mnist and the peers)

Our time is that of the command, from the file to the stored embeddings. The peers' leaves out
their imports, the reading and umap-learn's compiling, and both are given the 50 components.
"""

import gzip
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from usage import PHYSTOUR, measure

CONFIG = """\
datasets:
  fashion: {source: fashion.parquet, prepare: {scale: none, components: 50}, sample: {rows: 60000}}
"""


def accuracy(picture, labels):
    """How often a row's ten nearest in the picture vote for its own label."""
    neighbours = labels[KDTree(picture).query(picture, 11)[1][:, 1:]]
    votes = (neighbours[:, :, None] == np.arange(10)).sum(axis=1)
    return (votes.argmax(axis=1) == labels).mean()


def ours(images):
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(images).add_prefix("pixel").to_parquet(Path(folder, "fashion.parquet"))
        Path(folder, "config.yaml").write_text(CONFIG)
        seconds, _ = measure(*PHYSTOUR, "run", "config.yaml", "--", "--until", "embed", cwd=folder)
        table = pd.read_parquet(Path(folder, "results/fashion/embeddings.parquet"))
    assert (table["row"] == np.arange(len(images)) + 1).all()
    return seconds, *(table[[f"{name}_1", f"{name}_2"]].to_numpy() for name in ("tsne", "umap"))


def peers(images):
    from openTSNE import TSNE
    from sklearn.decomposition import PCA
    from umap import UMAP

    UMAP(n_epochs=11, compatibility_layout=True).fit(images[:5_000, 300:350].astype(np.float32))
    start = time.perf_counter()
    components = PCA(50).fit_transform(images.astype(np.float64))
    tsne = np.asarray(TSNE(n_jobs=-1).fit(components))
    # This is umap-learn 0.6's default, which is due to change.
    umap = UMAP(compatibility_layout=True).fit_transform(components)
    return time.perf_counter() - start, tsne, umap


def main(folder):
    images, labels = (
        np.frombuffer(gzip.decompress((folder / name).read_bytes()), np.uint8, offset=offset)
        for name, offset in (("train-images-idx3-ubyte.gz", 16), ("train-labels-idx1-ubyte.gz", 8))
    )
    print("| | Seconds | t-SNE accuracy | UMAP accuracy |\n|---|--:|--:|--:|")
    times = []
    for name, embed in (("phystour", ours), ("peers", peers)):
        seconds, *pictures = embed(images.reshape(len(labels), -1))
        scores = " | ".join(f"{accuracy(picture, labels):.4f}" for picture in pictures)
        print(f"| {name} | {seconds:.0f} | {scores} |", flush=True)
        times.append(seconds)
    print(f"| ratio | {times[0] / times[1]:.2f} | | |")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/datasets/fashion-mnist"))
