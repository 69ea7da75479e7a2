"""Best play among honest players, worked out for an endless deck.

All its arithmetic is on whole numbers. Floats may be summed in another order on another machine,
and a move that hung on their last digit would change the log.
"""
