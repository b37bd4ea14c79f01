"""Runs Python agents for rockbluff, which embeds these files. `main.py` describes the exchange."""
