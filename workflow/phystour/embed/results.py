"""What embed.json holds. The coordinates are in embeddings.parquet."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Embedding:
    name: str
    """Its columns are <name>_1 and <name>_2."""
    method: str
    """pca, tsne, umap or mds."""
    title: str
    settings: dict[str, float]
    """As used, after any adjustment to the number of rows."""
    preservation: float
    """The share of each row's nearest neighbours that are still its nearest in the picture."""


@dataclass(frozen=True)
class Embeddings:
    embeddings: list[Embedding]
    neighbours: int
    """How many neighbours `preservation` looks at."""
    notes: list[str]
