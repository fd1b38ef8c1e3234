import pytest

from tests.integration.server import Server, has_ended, wait_for

pytestmark = pytest.mark.slow


def test_a_second_start_names_the_first_and_stop_ends_it(tmp_path):
    with Server(tmp_path) as server:
        children = wait_for(server.children)
        second = server.command("serve", "--port", str(server.port))
        assert (second.returncode, f"already running on these books, at {server.url}/" in second.stdout) == (0, True)
        assert server.command("stop").returncode == 0
        assert server.processes["serve"].wait(60) == 0
        wait_for(lambda: all(has_ended(child) for child in children), 60)
