"""The deathmatch's case-based bot in ViZDoom: `python -m cunning.doom`."""
