"""A Hub on loopback, for tests and benchmarks."""

from tests.hub_server.repos import Content, FakeRepo
from tests.hub_server.server import FakeHub

__all__ = ["Content", "FakeHub", "FakeRepo"]
