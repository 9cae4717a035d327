"""Installs builds of transformers, and runs them in confined worker processes."""
