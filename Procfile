# The PATH lets honcho find barlang whether or not .venv is activated.
broker: PATH="$PATH:.venv/bin" exec barlang broker
coordinator: PATH="$PATH:.venv/bin" BARLANG_DEALERS="${BARLANG_DEALERS:-examples/dealers.csv}" exec barlang serve coordinator
security: PATH="$PATH:.venv/bin" exec barlang serve security
dealer: PATH="$PATH:.venv/bin" exec barlang serve dealer
aggregator: PATH="$PATH:.venv/bin" exec barlang serve aggregator
