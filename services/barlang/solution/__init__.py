"""What the best players and a ring can take from the house, under given terms."""
