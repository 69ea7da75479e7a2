"""The parts of the page, worded on the server."""
