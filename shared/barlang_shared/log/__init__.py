"""Reading the log: its lines from any position, its rounds, and the picture that watchers see."""
