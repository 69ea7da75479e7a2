"""The lobby: seats for people and bots, over HTTP. It knows nothing that a seat may not see."""
