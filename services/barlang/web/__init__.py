"""The floor in a browser, live or replayed. The server words everything, and the page shows it."""
