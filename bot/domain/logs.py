"""What is known of a stored log without reading its games."""

from typing import NamedTuple

from engine.learning.log import Results


class LogInfo(NamedTuple):
    """The label on a stored log. Its replacement gets a new `id`, which is how a bot notices."""

    id: int
    variant_id: int
    stored_at: int
    results: Results
