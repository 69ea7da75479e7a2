import pytest

from barlang.roster import read_dealers, read_names, read_players
from barlang_shared.errors import BadInput
from barlang_shared.game.money import exact


class Reader:
    """Saves a text or bytes as list.csv, and reads that."""

    def __init__(self, folder):
        self.path = folder / "list.csv"
        self.warnings, self.left_out = [], []

    def read(self, read, content, encoding=None):
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        roster = read(self.path, encoding)
        self.warnings = [self._short(warning) for warning in roster.warnings]
        self.left_out = [self._short(note) for note in roster.left_out]
        return roster.entries

    def players(self, content, encoding=None):
        players = self.read(read_players, content, encoding)
        return [(player.name, exact(player.wallet), player.cheater) for player in players]

    def dealers(self, content):
        return [(dealer.name, dealer.referee) for dealer in self.read(read_dealers, content)]

    def names(self, content):
        return self.read(read_names, content)

    def refusal(self, content, read=read_players, encoding=None):
        with pytest.raises(BadInput) as caught:
            self.read(read, content, encoding)
        return self._short(str(caught.value))

    def _short(self, message):
        assert all(line.startswith(f"{self.path}:") for line in message.splitlines())
        return message.replace(f"{self.path}:", "").strip()


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("roster"))
