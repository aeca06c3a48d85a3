import gc

import matplotlib
from hypothesis import settings

from tools.course import YOUNG_OBJECTS

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_finish():
    """With its usual settings, the garbage collector takes a tenth of the tests' time."""
    gc.collect()
    gc.freeze()  # all that has been imported stays to the end
    gc.set_threshold(YOUNG_OBJECTS)
