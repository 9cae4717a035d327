"""Turns a parsed folder into the facts that the rules read, one module for each group of facts."""
