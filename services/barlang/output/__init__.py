"""One Document, and a renderer for each format: terminal text, HTML, JSON, CSV and XLSX."""
