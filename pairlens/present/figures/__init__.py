"""One figure per file, each described once: the page, Plotly and matplotlib only draw them."""
