"""The Redis keys of the game. Those of RQ and of queued studies are named in `barlang.jobs`.

Changing what a key holds means a new STATE_FORMAT, and a way to read the earlier ones.
"""

STATE_FORMAT = "2"
# These are read too. The first service to load such a den marks it with the new format.
EARLIER_FORMATS = ("1",)

WORKER_GROUP = "dealers"


class Keys:
    def __init__(self, namespace: str) -> None:
        self.prefix = prefix = f"{namespace}:"
        # The den's id and format, the version of each single service's state, and which of the
        # vital keys hold data.
        self.den = prefix + "den"
        # Never written: commands are tried on it.
        self.probe = prefix + "probe"

        # Streams of work. An entry is deleted by the commit that deals with it, and no sooner.
        self.street = prefix + "street"
        self.orders = prefix + "orders"
        self.door_commands = prefix + "commands:door"
        self.table_commands = prefix + "commands:tables"
        self.answers = prefix + "answers"
        self.events = prefix + "events"

        # What is published for those who watch. Each is capped.
        self.receipts = prefix + "receipts"
        self.lines = prefix + "lines"
        self.picture = prefix + "picture"
        self.heartbeats = prefix + "pulses"
        self.dead_letters = prefix + "dead_letters"

        # Hashes that one service owns.
        self.coordinator = prefix + "coordinator"
        self.staff = prefix + "coordinator:staff"
        self.standing = prefix + "coordinator:standing"
        self.seen_orders = prefix + "coordinator:seen_orders"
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

        # The den cannot go on if the data of one of these is lost.
        self.vital_hashes = (
            self.coordinator, self.staff, self.standing, self.seen_orders,
            self.town_fed, self.town_people, self.town_at_home,
            self.security, self.queue, self.passed_over, self.inside, self.bans,
            self.tables, self.table_versions,
            self.aggregator, self.seen_street, self.seen_bans, self.picture,
        )  # fmt: skip
        streams = (self.door_commands, self.table_commands, self.answers, self.events)
        self.vital = frozenset((*self.vital_hashes, *streams))

    def all(self) -> list[str]:
        return [key for key in vars(self).values() if isinstance(key, str) and key != self.prefix]

    def street_receipt(self, entry_id: str) -> str:
        return f"{self.street}:receipt:{entry_id}"

    def sent_order(self, order_id: str) -> str:
        return f"{self.prefix}sent:{order_id}"
