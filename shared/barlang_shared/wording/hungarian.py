"""The log in Hungarian.

A suffix depends on the sound of the word that takes it, so no name or number is given one: names
are subjects or stand after a colon, and money takes its suffixes on "dollár".
"""

SENTENCES = {
    "den_founded": "Megalakult a kártyabarlang {reserve} dollár tartalékkal (mag: {seed}).",
    "dealer_hired.dealer": "{table} osztóként munkába állt.",
    "dealer_hired.referee": "{table} osztóbíróként munkába állt.",
    "dealer_dismissed": "{table} távozik: a vezetőség elbocsátotta.",
    "opening_refused.too_few_players": "A barlang zárva marad: túl kevés játékos léphetne be.",
    "opening_refused.no_dealers": "A barlang zárva marad: nincs osztója.",
    "opening_refused.no_funds": "A barlang zárva marad: a tartalékból egy kasszára sem futja.",
    "day_opened": "Kinyitott a barlang: a tartalék {reserve} dollár, a terem {capacity} fős.",
    "table_opened.dealer": (
        "{table} osztó asztalt nyitott {till} dolláros kasszával: "
        "a beszállás {ante}, egy lap {card_price}, a csere {swap_price} dollár."
    ),
    "table_opened.referee": (
        "{table} osztóbíró asztalt nyitott {till} dolláros kasszával: "
        "a beszállás {ante}, egy lap {card_price}, a csere {swap_price} dollár."
    ),
    "table_unfunded": (
        "[{table}] Az asztal zárva marad: a tartalékból nem futja a kasszára ({till} dollár)."
    ),
    "table_closed.low_till": "[{table}] Az asztalt bezárták: a kassza {till} dollárra apadt.",
    "table_closed.closing": "[{table}] Az asztal mára bezárt, a kasszában {till} dollár van.",
    "table_closed.dismissed": "[{table}] Az asztal végleg bezárt, a kasszában {till} dollár van.",
    "table_closed.fault": "[{table}] Az asztal hiba miatt bezárt, a kasszában {till} dollár van.",
    "day_closed.time": "Bezárt a barlang, mert lejárt az idő. A tartalék {reserve} dollár.",
    "day_closed.no_dealers": (
        "Bezárt a barlang, mert nincs működő osztó. A tartalék {reserve} dollár."
    ),
    "day_closed.too_few_players": (
        "Bezárt a barlang, mert túl kevés a játékos. A tartalék {reserve} dollár."
    ),
    "day_closed.ordered": "Bezárt a barlang a vezetőség utasítására. A tartalék {reserve} dollár.",
    "player_arrived.honest": "{player} beállt a sorba az utcán, {wallet} dollárral.",
    "player_arrived.cheater": "{player} (csaló) beállt a sorba az utcán, {wallet} dollárral.",
    "player_admitted": "{player} belépett a terembe.",
    "player_refused": "{player} ki van tiltva, ezért nem léphet be.",
    "player_ejected": "{player} az utcára került {wallet} dollárral: kivezették a teremből.",
    "player_banned": "{player} felkerült a kitiltottak listájára.",
    "player_unbanned": "{player} lekerült a kitiltottak listájáról.",
    "player_left.bankrupt": "{player} csődbe ment, és hazaindult {wallet} dollárral.",
    "player_left.closing": "{player} záráskor hazament {wallet} dollárral.",
    "seat_offered": "[{table}] Az asztalnál {seats} szabad hely várja a sétálókat.",
    "player_sat": "[{table}] {player} leült.",
    "player_stood.bored": "[{table}] {player} megunta a várakozást, és felállt.",
    "player_stood.choice": "[{table}] {player} eleget játszott, és felállt.",
    "player_stood.bankrupt": "[{table}] {player} felállt, mert nem futja a beszállásra.",
    "player_stood.cheating": "[{table}] {player} csalt, ezért felállították.",
    "player_stood.banned": "[{table}] {player} felállt, mert a vezetőség kitiltja.",
    "player_stood.closing": "[{table}] {player} felállt, mert az asztal bezár.",
    "player_sat_out": "[{table}] {player} ebbe a körbe nem szállt be.",
    "joke_told": "[{table}] Nincs elég játékos, ezért az osztó viccet mesélt.",
    "player_bored": "[{table}] {player} unatkozik.",
    "strategy_failed.raised": (
        "[{table}] {player} stratégiája hibára futott (`{decision}`: {error}), ez nemnek számít."
    ),
    "strategy_failed.illegal": (
        "[{table}] {player} stratégiája szabálytalanul felelt (`{decision}`), ez nemnek számít."
    ),
    "round_started": "[{table}] Új kör indult, a résztvevők: {players}.",
    "ante_paid": "[{table}] {player} beszállt, és betett {amount} dollárt.",
    "card_dealt.free": "[{table}] {player} lapot kapott: {card}.",
    "card_dealt.bought": "[{table}] {player} lapot kért {price} dollárért, és ezt kapta: {card}.",
    "card_swapped": "[{table}] {player} lapot cserélt {price} dollárért: {old} helyett {new}.",
    "deck_empty": "[{table}] {player} lapot kért, de a pakli elfogyott.",
    "player_stopped": "[{table}] {player} megállt, lapjainak összege {total}.",
    "hand_declared": "[{table}] {player} bemondta az eredményét: {total}.",
    "lie_told": "[{table}] {player} csal: lapjainak összege nem {declared}, hanem {actual}.",
    "cheat_caught": (
        "[{table}] {player} lebukott: a bemondott összeg {declared}, a valódi {actual}."
    ),
    "prize_paid.full": "[{table}] {player} nyert {amount} dollárt.",
    "prize_paid.short": (
        "[{table}] {player} nyert, és {amount} dollárt kapott; "
        "{unpaid} dollárt a bank nem tudott kifizetni."
    ),
    "house_won": "[{table}] Senki sem nyert, {amount} dollár a banké.",
    "loss_reported": "[{table}] Az osztó jelentette a tulajdonosnak: {amount} dollár a hiány.",
    "round_ended": "[{table}] Vége a körnek: a tét {pot} dollár volt, a kassza {till} dollár.",
}
