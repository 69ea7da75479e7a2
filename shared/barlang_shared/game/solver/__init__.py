"""Best play among honest players, worked out for an endless deck.

A turn *ends* with b cards bought, with or without a swap, in a hand of some strength s. Suppose
that we know how likely the other seats are to end in each way. Then `payoffs` gives

    W(p, b, swapped, s) = the prize to expect, less the stake, for a turn that began with pot p

and `hands` finds the best move with a hand h, from the longest hands back to the first two cards:

    hold(p, h) = W(p, b, no, strength(h))
    swap(p, h) = the mean over the 11 cards c of W(p, b, yes, strength(h with c for its worst card))
    buy(p, h)  = the mean over the 11 cards c of V(p, h + c)
    V(p, h)    = max(hold(p, h), swap(p, h), buy(p, h))

Those moves are the seat's best reply. They change how likely the seat is to end in each way, and so
the others' W. `equilibrium` repeats the two steps until no seat can gain by changing its play.

All the arithmetic is on whole numbers. Floats may be summed in another order on another machine,
and a move that hung on their last digit would change the log.
"""
