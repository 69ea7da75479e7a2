"""The Redis keys of the game. Those of RQ and of queued studies are named in `barlang.jobs`.

Changing what a key holds means a new STATE_FORMAT, and a change to `migrations.py`.
"""

STATE_FORMAT = "3"
# The first service to load such a den migrates it.
EARLIER_FORMATS = ("1", "2")

WORKER_GROUP = "dealers"
# An entry of `table_commands` may hold several, which costs Redis less than one for each table.
# A tick is cut into this many entries for each worker, so that slow tables can be shared out
# evenly, and into more if one would have over `MOST_TABLES_AN_ENTRY`.
ENTRIES_A_WORKER = 8
MOST_TABLES_AN_ENTRY = 8


class Keys:
    def __init__(self, namespace: str) -> None:
        self.prefix = prefix = f"{namespace}:"
        # A hash with these fields:
        #   id, format     which den this is, and how it is stored
        #   epoch          changes whenever the whole state is replaced
        #   <role>         the version of each single service's state
        #   holding        which of the vital keys hold data
        #   checkpoint     the number of the latest checkpoint
        #   replay_until   the day and tick that the log had reached when the den last resumed
        #   in_charge      the name of the coordinator process that plays
        #   strategies     a digest of that process's strategy files
        #   halted         set while `reset` or `restore` ends this den
        #   migrating      set from the change of `format` until the data has followed
        self.den = prefix + "den"
        # The id of a den that was reset by a command that could not reach its log folder.
        self.reset = prefix + "reset"
        # Never written: commands are tried on it.
        self.probe = prefix + "probe"

        # Streams of work. An entry is deleted by the commit that deals with it, and no sooner.
        self.street = prefix + "street"
        self.orders = prefix + "orders"
        self.door_commands = prefix + "commands:door"
        self.table_commands = prefix + "commands:tables"
        self.answers = prefix + "answers"
        self.events = prefix + "events"
        # An entry here says that something has happened which the seed would not repeat. The
        # aggregator then writes a checkpoint before any more lines, and publishes the entry's
        # receipt, if it has one.
        self.unsaved = prefix + "unsaved"
        # A copy of each order that the coordinator has taken since the latest checkpoint.
        self.taken_orders = prefix + "orders:taken"

        # What is published for those who watch. Each is capped.
        self.receipts = prefix + "receipts"
        self.lines = prefix + "lines"
        self.seats = prefix + "seats"  # One entry: the invitees, as of the latest checkpoint.
        self.picture = prefix + "picture"
        self.heartbeats = prefix + "heartbeats"
        self.dead_letters = prefix + "dead_letters"

        # Hashes that one service owns.
        self.coordinator = prefix + "coordinator"
        self.staff = prefix + "coordinator:staff"
        self.standing = prefix + "coordinator:standing"
        self.seen_orders = prefix + "coordinator:seen_orders"
        self.invitees = prefix + "coordinator:invitees"
        self.town_fed = prefix + "coordinator:town:fed"
        self.town_people = prefix + "coordinator:town:people"
        self.town_at_home = prefix + "coordinator:town:at_home"
        self.security = prefix + "security"
        self.queue = prefix + "security:queue"
        self.passed_over = prefix + "security:passed_over"
        self.inside = prefix + "security:inside"
        self.bans = prefix + "security:bans"
        self.tables = prefix + "dealer:tables"
        self.table_versions = prefix + "dealer:versions"
        self.aggregator = prefix + "aggregator"
        self.seen_street = prefix + "aggregator:street"
        self.seen_bans = prefix + "aggregator:bans"

        # The den cannot go on if the data of a vital key is lost. A checkpoint holds all of them,
        # with `den` and the orders.
        self.vital_hashes = (
            self.coordinator, self.staff, self.standing, self.seen_orders, self.invitees,
            self.town_fed, self.town_people, self.town_at_home,
            self.security, self.queue, self.passed_over, self.inside, self.bans,
            self.tables, self.table_versions,
            self.aggregator, self.seen_street, self.seen_bans, self.picture,
        )  # fmt: skip
        self.vital_streams = (
            self.door_commands, self.table_commands, self.answers, self.events, self.unsaved,
        )  # fmt: skip
        self.vital = frozenset((*self.vital_hashes, *self.vital_streams))

    def all(self) -> list[str]:
        return [key for key in vars(self).values() if isinstance(key, str) and key != self.prefix]

    def short(self, key: str) -> str:
        """The key without its namespace."""
        return key.removeprefix(self.prefix)

    def street_receipt(self, entry_id: str) -> str:
        return f"{self.street}:receipt:{entry_id}"
