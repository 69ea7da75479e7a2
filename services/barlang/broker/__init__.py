"""A Redis for the Procfile: a real server if one is installed, else fakeredis."""
