"""A Hub on loopback, for tests and benchmarks."""

from tests.hub_server.repos import Content, FakeRepo, in_lfs
from tests.hub_server.server import FakeHub

__all__ = ["Content", "FakeHub", "FakeRepo", "in_lfs"]
