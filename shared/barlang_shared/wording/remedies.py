"""What an operator is told when no day can open."""

from barlang_shared.messages.events import Obstacle

OBSTACLES: dict[Obstacle, str] = {
    "too_few_players": "fewer than two who wait may come in; feed more players, or lift a ban",
    "no_dealers": "there is no dealer on the staff; `barlang hire` some, then `barlang open`",
    "no_funds": (
        "the reserve cannot fund any dealer's till; lower the till and `barlang open`, "
        "or start over with a larger reserve"
    ),
}
