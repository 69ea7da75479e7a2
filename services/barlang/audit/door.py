"""Players come and go: arrivals, admissions, ejections, bans and going home."""

from barlang.audit.books import PERSON, AuditedPlayer, Books
from barlang.audit.reader import Reader
from barlang_shared.game.names import ban_key, name_key
from barlang_shared.messages import events as ev

CHECKED = (
    ev.PlayerArrived,
    ev.PlayerAdmitted,
    ev.PlayerRefused,
    ev.PlayerEjected,
    ev.PlayerBanned,
    ev.PlayerUnbanned,
    ev.PlayerLeft,
)
_WHY_LEAVE = {
    "bankrupt": "whoever can pay no open table's ante goes home",
    "closing": "at closing everyone inside goes home",
}


def arrive(log: Reader, books: Books, event: ev.PlayerArrived) -> None:
    key = name_key(event.player)
    log.require(key not in books.inside and key not in books.street.waiting, "is here already")
    log.require(event.wallet >= 0, "a player brings no debt")
    log.take()
    books.street.join(AuditedPlayer(event.player, event.wallet, event.cheater))
    books.account.players += 1
    books.account.came_in += event.wallet


def next_at_door(books: Books, capacity: int) -> AuditedPlayer | None:
    return books.street.first() if len(books.inside) < capacity else None


def fill_room(log: Reader, books: Books, capacity: int) -> None:
    while guest := next_at_door(books, capacity):
        if books.street.is_banned(guest.name):
            log.expect(ev.PlayerRefused(guest.name), "the next at the door is banned")
            guest.refused = True
            continue
        why = f"there is room, and {guest.name} is next at the door"
        guest.strategy = guest.strategy or log.look(ev.PlayerAdmitted, why).strategy
        log.expect(ev.PlayerAdmitted(guest.name, guest.wallet, guest.cheater, guest.strategy), why)
        books.street.admit_first()
        books.inside[name_key(guest.name)] = books.standing[guest.name] = guest


def eject(log: Reader, books: Books, guest: AuditedPlayer, why: str) -> None:
    log.expect(ev.PlayerEjected(guest.name, guest.wallet), why)
    books.street.join(books.inside.pop(name_key(guest.name)))
    if not books.street.is_banned(guest.name):
        log.expect(ev.PlayerBanned(guest.name), "whoever is ejected is banned")
        books.street.ban(guest.name)


def eject_on_order(log: Reader, books: Books, name: str) -> None:
    guest = books.inside.get(name_key(name)) or log.reject("this player is not inside")
    _fetch(log, books, guest, "banned")
    eject(log, books, guest, "a ban ejects a player who is inside")


def leave_by_choice(log: Reader, books: Books, name: str) -> None:
    guest = books.inside.get(name_key(name)) or log.reject("this player is not inside")
    log.require(guest.strategy == PERSON, "only a person leaves between two ticks")
    _fetch(log, books, guest, "choice")
    log.expect(ev.PlayerLeft(guest.name, guest.wallet, "choice"), "a person takes their wallet")
    books.account.gone_home += books.inside.pop(name_key(name)).wallet


def give_up(log: Reader, books: Books, name: str) -> None:
    guest = books.street.waiting.get(name_key(name)) or log.reject("this player is not waiting")
    may_be_person = not guest.cheater and guest.strategy in (None, PERSON)
    log.require(may_be_person, "only a person gives up waiting")
    log.expect(ev.PlayerLeft(guest.name, guest.wallet, "gave_up"), "a person takes their wallet")
    books.street.leave(guest)
    books.account.gone_home += guest.wallet


def _fetch(log: Reader, books: Books, guest: AuditedPlayer, reason: ev.StandingReason) -> None:
    """Take a player who is about to go out from among the standing, or from their seat."""
    if not books.standing.pop(guest.name, None):
        table = next(table for table in books.tables.values() if guest in table.seats)
        log.expect(ev.PlayerStood(table.name, guest.name, reason), "who goes out stands up first")
        table.seats.remove(guest)


def ban(log: Reader, books: Books, event: ev.PlayerBanned) -> None:
    log.require(not books.street.is_banned(event.player), "this name is banned already")
    log.require(name_key(event.player) not in books.inside, "one who is inside is ejected first")
    log.take()
    books.street.ban(event.player)


def unban(log: Reader, books: Books, event: ev.PlayerUnbanned) -> None:
    listed = books.street.bans.get(ban_key(event.player))
    log.require(listed == event.player, "this name is not on the ban list")
    log.take()
    books.street.unban(event.player)


def send_home(log: Reader, books: Books, names: set[str], reason: ev.LeavingReason) -> None:
    """They may leave in any order, since the rules set none."""
    why = _WHY_LEAVE[reason]
    while names:
        event = log.next
        name = event.player if isinstance(event, ev.PlayerLeft) else None
        guest = books.standing[name if name in names else min(names)]
        log.expect(ev.PlayerLeft(guest.name, guest.wallet, reason), why)
        names.remove(guest.name)
        del books.standing[guest.name], books.inside[name_key(guest.name)]
        books.account.gone_home += guest.wallet
