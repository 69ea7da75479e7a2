"""The services in one process: by direct calls, or on fakeredis."""
