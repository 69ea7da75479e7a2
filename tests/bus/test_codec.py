import pytest

from barlang_shared.game.player import Cheater, Player
from barlang_shared.messages.codec import decoder, encode


def test_players_are_written_as_the_first_release_wrote_them():
    players = [Player("A", 5), Cheater("B", 7, "bold", cards=(2, 3))]
    written = (
        b'[{"type":"player","name":"A","wallet":5},'
        b'{"type":"cheater","name":"B","wallet":7,"strategy":"bold","cards":[2,3]}]'
    )
    assert encode(players) == written
    assert decoder(list[Player])(written) == players


def test_a_bad_player_is_pointed_out():
    written = b'[{"type":"player","name":"A","wallet":5},{"type":"player","name":"B"}]'
    with pytest.raises(ValueError, match=r"wallet.*\$\[1\]"):
        decoder(list[Player])(written)


def test_nothing_else_passes_for_a_player():
    with pytest.raises(TypeError, match="range cannot be written"):
        encode(range(2))
