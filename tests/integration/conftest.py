import pytest

from tools.rig import servers as rig


@pytest.fixture(scope="session")
def servers():
    with rig.running() as started:
        yield started


@pytest.fixture(params=["embedded", pytest.param("servers", marks=pytest.mark.needs("postgres", "redis"))])
def back_ends(request):
    """The settings of each set-up: ``serve`` on SQLite, or three processes on PostgreSQL and Redis."""
    return request.getfixturevalue("servers").fresh_settings() if request.param == "servers" else {}
