"""The log in English. A key is an event's type, with its variant after a dot."""

SENTENCES = {
    "den_founded": "The den is founded with a reserve of {reserve} (seed {seed}).",
    "dealer_hired.dealer": "{table} is hired as a dealer.",
    "dealer_hired.referee": "{table} is hired as a referee.",
    "dealer_dismissed": "{table} is dismissed.",
    "opening_refused.too_few_players": "The den stays closed: too few players could come in.",
    "opening_refused.no_dealers": "The den stays closed: it has no dealer.",
    "opening_refused.no_funds": "The den stays closed: the reserve cannot fund a table.",
    "day_opened": "The den opens with a reserve of {reserve} and room for {capacity} players.",
    "table_opened.dealer": (
        "Dealer {table} opens a table with a till of {till}: "
        "ante {ante}, card {card_price}, swap {swap_price}."
    ),
    "table_opened.referee": (
        "Referee {table} opens a table with a till of {till}: "
        "ante {ante}, card {card_price}, swap {swap_price}."
    ),
    "table_unfunded": "[{table}] The table stays shut: the reserve cannot give it {till}.",
    "table_closed.low_till": "[{table}] The table is closed, as its till is down to {till}.",
    "table_closed.closing": "[{table}] The table closes for the day with a till of {till}.",
    "table_closed.dismissed": "[{table}] The table closes for good with a till of {till}.",
    "table_closed.fault": "[{table}] The table is closed after a fault, with a till of {till}.",
    "day_closed.time": "The den closes, as time is up. The reserve is {reserve}.",
    "day_closed.no_dealers": "The den closes, as no table is open. The reserve is {reserve}.",
    "day_closed.too_few_players": (
        "The den closes, as too few players are left. The reserve is {reserve}."
    ),
    "day_closed.ordered": "The den closes by order. The reserve is {reserve}.",
    "player_arrived.honest": "{player} joins the queue on the street with {wallet}.",
    "player_arrived.cheater": "{player}, a cheater, joins the queue on the street with {wallet}.",
    "player_admitted": "{player} is let in.",
    "player_refused": "{player} is banned, and is passed over at the door.",
    "player_ejected": "{player} is led out of the room with {wallet}.",
    "player_banned": "{player} is put on the ban list.",
    "player_unbanned": "{player} is taken off the ban list.",
    "player_left.bankrupt": "{player} cannot pay an ante, and goes home with {wallet}.",
    "player_left.closing": "{player} is sent home with {wallet}.",
    "seat_offered": "[{table}] Those standing are offered a seat ({seats} free).",
    "player_sat": "[{table}] {player} sits down.",
    "player_stood.bored": "[{table}] {player} tires of waiting, and stands up.",
    "player_stood.choice": "[{table}] {player} has had enough, and stands up.",
    "player_stood.bankrupt": "[{table}] {player} cannot pay the ante, and is stood up.",
    "player_stood.cheating": "[{table}] {player} is stood up for cheating.",
    "player_stood.banned": "[{table}] {player} is stood up on the management's order.",
    "player_stood.closing": "[{table}] {player} stands up, as the table closes.",
    "player_sat_out": "[{table}] {player} sits this round out.",
    "joke_told": "[{table}] There are too few for a game, so the dealer tells a joke.",
    "player_bored": "[{table}] {player} is bored.",
    "strategy_failed.raised": (
        "[{table}] The strategy of {player} raised {error} in `{decision}`, which counts as no."
    ),
    "strategy_failed.illegal": (
        "[{table}] The strategy of {player} answered `{decision}` illegally, which counts as no."
    ),
    "round_started": "[{table}] A round starts: {players}.",
    "ante_paid": "[{table}] {player} pays the ante of {amount}.",
    "card_dealt.free": "[{table}] {player} is dealt a card: {card}.",
    "card_dealt.bought": "[{table}] {player} buys a card for {price}: {card}.",
    "card_swapped": "[{table}] {player} pays {price} to swap a card: {old} out, {new} in.",
    "deck_empty": "[{table}] {player} asks for a card, but the deck is empty.",
    "player_stopped": "[{table}] {player} stops at {total}.",
    "hand_declared": "[{table}] {player} declares {total}.",
    "lie_told": "[{table}] {player} is lying: the cards add up to {actual}, not {declared}.",
    "cheat_caught": "[{table}] The referee catches {player} declaring {declared} with {actual}.",
    "prize_paid.full": "[{table}] {player} wins {amount}.",
    "prize_paid.short": "[{table}] {player} wins, and gets {amount}; the bank cannot pay {unpaid}.",
    "house_won": "[{table}] Nobody wins, so the bank takes {amount}.",
    "loss_reported": "[{table}] The dealer reports to the owner that the till was {amount} short.",
    "round_ended": "[{table}] The round ends: the pot was {pot}, and the till holds {till}.",
}
