"""Redis Streams: the keys, the one atomic commit, the one service loop, and the readers."""
