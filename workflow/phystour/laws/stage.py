from phystour.core.dataset import Dataset
from phystour.laws.result import Laws
from phystour.settings.relations import RelationsSettings


def find_laws(dataset: Dataset, settings: RelationsSettings, seed: int) -> Laws:
    return Laws([])
