"""What more than one service needs. Internal: the public names are in `barlang`."""
