"""How reports and studies are shown: in a terminal, on a page, or in a spreadsheet."""
