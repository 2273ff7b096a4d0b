import pytest

from agents import AGENTS
from mock_model import MockModel


@pytest.fixture
def model():
    server = MockModel()
    yield server
    server.close()


@pytest.fixture
def start(tmp_path_factory, model):
    """Gives an agent of the chosen class a new home and project."""
    return lambda kind: kind(tmp_path_factory.mktemp(kind.host), model)


@pytest.fixture(params=AGENTS, ids=lambda kind: kind.host)
def agent(request, start):
    return start(request.param)
