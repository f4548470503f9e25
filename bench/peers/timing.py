"""What the peers' scripts share."""

import time


def seconds(work):
    """The least CPU time that work takes, over as many runs as fit a fifth of a second."""
    start, least = time.process_time(), float("inf")
    while least == float("inf") or time.process_time() - start < 0.2:
        began = time.process_time()
        work()
        least = min(least, time.process_time() - began)
    return least
