"""The `barlang` program: one module for each command, or family of commands."""
