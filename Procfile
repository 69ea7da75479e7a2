# The PATH lets honcho find barlang whether or not .venv is activated.
# The page is first because honcho gives the first process its PORT, 5000 unless set.
web: PATH="$PATH:.venv/bin" exec barlang serve web
broker: PATH="$PATH:.venv/bin" exec barlang broker
coordinator: PATH="$PATH:.venv/bin" exec barlang serve coordinator --default-dealers examples/dealers.csv
security: PATH="$PATH:.venv/bin" exec barlang serve security
dealer: PATH="$PATH:.venv/bin" exec barlang serve dealer
aggregator: PATH="$PATH:.venv/bin" exec barlang serve aggregator
jobs: PATH="$PATH:.venv/bin" exec barlang serve jobs
lobby: PATH="$PATH:.venv/bin" exec barlang serve lobby
