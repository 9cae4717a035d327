"""Talks to the Hub: paced requests, listings and verified downloads."""
