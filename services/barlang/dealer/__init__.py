"""Tables: the till, the seats, the round and the showdown, played by any number of workers."""
