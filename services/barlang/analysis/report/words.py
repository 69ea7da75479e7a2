"""What a report says, in both languages. As in the log, no name or number takes a suffix."""

from barlang_shared.wording.figures import Lang

_LANGS: tuple[Lang, ...] = ("en", "hu")

WORDS: dict[str, tuple[str, str]] = {
    # Sentences
    "title": ("Day {day} (seed {seed})", "{day}. nap (mag: {seed})"),
    "ending.time": (
        "The day ended at {clock}, as time was up.",
        "A nap véget ért, mert lejárt az idő (játékidő: {clock}).",
    ),
    "ending.no_dealers": (
        "The day ended at {clock}, as no table was open.",
        "A nap véget ért, mert nem maradt nyitott asztal (játékidő: {clock}).",
    ),
    "ending.too_few_players": (
        "The day ended at {clock}, as too few players were left.",
        "A nap véget ért, mert túl kevés játékos maradt (játékidő: {clock}).",
    ),
    "ending.ordered": (
        "The day ended at {clock}, by order.",
        "A nap a vezetőség utasítására ért véget (játékidő: {clock}).",
    ),
    "ending.None": (
        "The day is still in progress, at {clock}.",
        "A nap még tart (eddigi játékidő: {clock}).",
    ),
    "house.won": ("The house won {amount}.", "A ház nyeresége {amount}."),
    "house.lost": ("The house lost {amount}.", "A ház vesztesége {amount}."),
    "house.even": ("The house broke even.", "A ház nem nyert és nem is vesztett."),
    "stakes": (
        "Rounds played: {rounds}, with {staked} staked. The house's edge on that was {edge}.",
        "Lejátszott körök: {rounds}, a tétek összege {staked}. A ház haszonkulcsa {edge}.",
    ),
    "stakes.none": ("No money was staked.", "Senki sem tett tétet."),
    "unpaid": (
        "The bank could not pay {amount} of the prizes.",
        "A bank nem tudott minden nyereményt kifizetni, a hiány {amount}.",
    ),
    "lies": (
        "Lies told: {told}, of which {caught} caught and {unnoticed} unnoticed. They won {amount}.",
        "Összesen {told} csalás történt: {caught} kiderült, {unnoticed} észrevétlen maradt. "
        "A csalással szerzett nyeremény {amount}.",
    ),
    "lies.none": ("Nobody lied.", "Senki sem csalt."),
    "banned": ("Banned: {names}.", "Felkerült a kitiltottak listájára: {names}."),
    "banned.none": ("Nobody was banned.", "Senkit sem tiltottak ki."),
    "more": ("{names} and {more} more", "{names} és még {more} játékos"),
    "failures": (
        "Decisions in which a strategy failed, each taken as no: {count}.",
        "A stratégiák {count} döntésben hibáztak, ezek nemnek számítottak.",
    ),
    "books": (
        "The books balance: every pot, till and wallet, and the reserve of {reserve}, "
        "is what the payments add up to.",
        "A könyvelés stimmel: minden tét, kassza és pénztárca, valamint a tartalék ({reserve}) "
        "egyezik a pénzmozgások összegével.",
    ),
    "books.open": (
        "The books balance so far: every pot and till is what the payments add up to.",
        "A könyvelés eddig stimmel: minden tét és kassza egyezik a pénzmozgások összegével.",
    ),
    "books.wrong": ("The books do NOT balance:", "A könyvelés NEM stimmel:"),
    "discrepancy": (
        "Event {seq}: {what} is {stated} in the log, but {counted} by the payments.",
        "{seq}. esemény: {what} a napló szerint {stated}, a pénzmozgások szerint {counted}.",
    ),
    "holding.pot": ("the pot of {owner}", "{owner} asztalán a tét"),
    "holding.till": ("the till of {owner}", "{owner} kasszája"),
    "holding.wallet": ("the wallet of {owner}", "{owner} pénze"),
    "holding.reserve": ("the reserve", "a tartalék"),
    "holding.unreturned": ("the money left in the room", "a teremben maradt pénz"),
    # Headings
    "tables": ("Tables", "Asztalok"),
    "tables.some": (
        "The best and the worst {shown} of {count} tables",
        "A legjobb és a legrosszabb {shown} asztal (összesen {count} volt)",
    ),
    "players": ("Players", "Játékosok"),
    "players.some": (
        "The best and the worst {shown} of {count} players",
        "A legjobb és a legrosszabb {shown} játékos (összesen {count} volt)",
    ),
    "winners": ("Biggest winners", "A legnagyobb nyertesek"),
    "losers": ("Biggest losers", "A legnagyobb vesztesek"),
    "liars": ("Lies", "Csalások"),
    "liars.some": (
        "The lies of the {shown} who won most by them, of {count} liars",
        "A csalással legtöbbet nyerő {shown} játékos (összesen {count} csalt)",
    ),
    "incidents": ("Lies, bans and the books", "Csalások, kitiltások, könyvelés"),
    "chart.house": ("The house's result over the day", "A ház eredménye a nap folyamán"),
    "chart.tills": ("Tills over the day", "A kasszák a nap folyamán"),
    "chart.room": ("The room and the queue", "A terem és az utcai sor"),
    "chart.players": ("Winners and losers", "Nyertesek és vesztesek"),
    # Columns and labels
    "name": ("name", "név"),
    "role": ("role", "szerep"),
    "kind": ("kind", "típus"),
    "state": ("how it closed", "zárás"),
    "left": ("how they left", "távozás"),
    "rounds": ("rounds", "körök"),
    "hands": ("hands", "körök"),
    "staked": ("staked", "tétek"),
    "won": ("prizes", "nyeremény"),
    "brought": ("brought", "hozott"),
    "till": ("till", "kassza"),
    "result": ("result", "eredmény"),
    "edge": ("edge", "előny"),
    "told": ("told", "csalás"),
    "caught": ("caught", "kiderült"),
    "unnoticed": ("unnoticed", "észrevétlen"),
    "house": ("the house's result", "a ház eredménye"),
    "lies.caught": ("lies caught", "leleplezett csalás"),
    "inside": ("in the room", "a teremben"),
    "street": ("on the street", "az utcán"),
    "min_till": ("minimum till", "minimális kassza"),
    "hours": ("time since opening", "a nyitás óta eltelt idő"),
    "dealer": ("dealer", "osztó"),
    "referee": ("referee", "osztóbíró"),
    "honest": ("honest", "becsületes"),
    "cheater": ("cheater", "csaló"),
    "closed.None": ("still open", "még nyitva"),
    "closed.closing": ("with the den", "a nap végén"),
    "closed.low_till": ("low till, {clock}", "kevés a pénz, {clock}"),
    "closed.dismissed": ("dismissed, {clock}", "elbocsátották, {clock}"),
    "closed.fault": ("fault, {clock}", "hiba miatt, {clock}"),
    "left.None": ("still inside", "még bent van"),
    "left.closing": ("at closing", "záráskor"),
    "left.bankrupt": ("bankrupt", "csődbe ment"),
    "left.ejected": ("ejected", "kivezették"),
}


def say(key: str, lang: Lang, **fields: object) -> str:
    return WORDS[key][_LANGS.index(lang)].format_map(fields)
