import os

from hypothesis import settings

collect_ignore = ["notebooks/text"]
os.environ["DOWN_TO_TWO_QUIET"] = os.environ["DOWN_TO_TWO_STRICT"] = "1"

settings.register_profile("course", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("course")
