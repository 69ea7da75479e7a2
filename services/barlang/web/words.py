"""What the page says, in English and in Hungarian. As in the log, no name takes a suffix."""

from barlang_shared.wording.figures import Lang

WORDS: dict[str, tuple[str, str]] = {
    # Fixed in page.html
    "live": ("live", "élőben"),
    "replay": ("replay", "visszajátszás"),
    "skip": ("Skip to the log", "Ugrás a naplóhoz"),
    "needs_script": ("This page needs JavaScript.", "Az oldalhoz JavaScript szükséges."),
    "offline": (
        "The page has lost its server, and is trying again.",
        "Megszakadt a kapcsolat a kiszolgálóval, az oldal újra próbálkozik.",
    ),
    "tables": ("Tables", "Asztalok"),
    "till": ("till", "kassza"),
    "pot": ("pot", "tét"),
    "referee": ("referee", "osztóbíró"),
    "cheater": ("cheater", "csaló"),
    "inside": ("Inside", "A teremben"),
    "reserve": ("Reserve", "Tartalék"),
    "tills": ("Tills", "Kasszák"),
    "banned": ("banned", "kitiltva"),
    "house": ("The house's money", "A ház pénze"),
    "workers": ("Workers", "Feldolgozók"),
    "backlog": ("Backlog", "Várakozó üzenetek"),
    "notes": ("Details", "Részletek (angolul)"),
    "log": ("The log", "Napló"),
    "no_lines": ("No such line among the latest.", "A legutóbbi sorok között nincs ilyen."),
    "show_all": ("Show every line", "Az összes sor mutatása"),
    "filter_hint": ("click a player or a table", "kattints egy játékosra vagy asztalra"),
    "latest": ("Back to the latest", "Vissza a legújabbhoz"),
    "play": ("Play", "Lejátszás"),
    "pause": ("Pause", "Szünet"),
    "speed": ("Speed", "Sebesség"),
    "time": ("Time of day", "Játékidő"),
    "which_day": ("Day", "Nap"),
    # The room
    "day": ("Day {day}", "{day}. nap"),
    "open": ("open", "nyitva"),
    "closed": ("closed", "zárva"),
    "standing": ("Standing", "Sétálók"),
    "street": ("On the street", "Az utcán"),
    "bans": ("Banned", "Kitiltottak"),
    "nobody": ("nobody", "senki"),
    "more": ("and {count} more", "és még {count}"),
    "lie_told": ("Lies", "Csalások"),
    "cheat_caught": ("Caught", "Lebukások"),
    "table_closed": ("Closed early", "Korai zárások"),
    "none_yet": ("none on this day", "ezen a napon nem volt"),
    # A table
    "lie_told.story": (
        "{player} had {actual}, said {declared}",
        "{player} csalt: {actual} helyett {declared}",
    ),
    "cheat_caught.story": (
        "{player} caught: {actual}, not {declared}",
        "{player} lebukott: {actual} helyett {declared}",
    ),
    "closed.low_till": ("the till ran low", "kiapadt a kassza"),
    "closed.closing": ("after round {count}", "{count} kör után"),
    "closed.unplayed": ("no round was played", "nem volt játék"),
    "closed.dismissed": ("the dealer was dismissed", "az osztót elbocsátották"),
    "closed.fault": ("after a fault", "hiba miatt"),
    "joke": ("The dealer tells a joke.", "Az osztó viccet mesél."),
    "house_won": ("to the bank", "a banké"),
    "rounds": ("round {count}", "{count}. kör"),
    "sits_out": ("sits out", "kimarad"),
    # A closed den
    "notice.first": ("The den is waiting for players", "A barlang játékosokra vár"),
    "notice.over": ("The day is over", "Vége a napnak"),
    "notice.feed": (
        "A day opens when two or more players wait outside. Put some on the street from a "
        "terminal:",
        "A nap akkor indul, ha legalább két játékos vár az utcán. Ez a parancs állítja sorba őket:",
    ),
    "notice.open": (
        "Players are still waiting outside. Open the next day from a terminal:",
        "Az utcán még várnak játékosok. Ez a parancs nyitja meg a következő napot:",
    ),
    "notice.hire": (
        "The den has no dealer. Take some on from a terminal:",
        "A barlangnak nincs osztója. Ez a parancs vesz fel osztókat:",
    ),
    # The services
    "coordinator": ("coordinator", "koordinátor"),
    "security": ("security", "biztonsági őr"),
    "dealer": ("dealer", "osztó"),
    "aggregator": ("aggregator", "naplózó"),
    "worked": ("rounds: {count}", "{count} kör"),
    "backlog.orders": ("orders", "utasítás"),
    "backlog.door": ("door", "ajtó"),
    "backlog.tables": ("tables", "asztal"),
    "backlog.answers": ("answers", "válasz"),
    "backlog.events": ("events", "esemény"),
    "backlog.dead_letters": ("dead letters", "hibás üzenet"),
    "alert.missing": (
        "Play cannot go on. Not running: {roles}.",
        "A játék nem folytatódhat. Nem fut: {roles}.",
    ),
    "alert.unread": (
        "The den cannot be read from its broker, so this picture may be old.",
        "A barlang állapotát nem sikerült lekérdezni, ezért a kép elavult lehet.",
    ),
}


def say(key: str, lang: Lang, **fields: object) -> str:
    english, hungarian = WORDS[key]
    return (hungarian if lang == "hu" else english).format_map(fields)
