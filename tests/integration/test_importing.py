"""A long list through the real worker, which is killed half way."""

import pytest

from tests.integration.server import Server, wait_for
from tools.rig.installation import session
from tools.statement_load import card_list

pytestmark = pytest.mark.slow

ROWS = 3_000


def test_a_killed_import_goes_on_and_stores_each_row_once(tmp_path, back_ends):
    with Server(tmp_path, JANGBU_LEASE_SECONDS="3", **back_ends) as server:
        server.sign_in_as_new_owner()
        api = session(server.token())
        address = f"{server.url}/api/v1/statements"
        state = api.post(address, files={"file": ("카드.xlsx", card_list(ROWS))}).json()
        assert state["status"] == "queued"

        def stored():
            return server.query("SELECT count(*) FROM statements_statementrow")[0][0]

        wait_for(stored)
        server.kill()
        assert stored() < ROWS
        server.start()
        wait_for(lambda: api.get(f"{address}/{state['id']}").json()["status"] == "imported")
        assert api.get(f"{address}/{state['id']}").json()["row_count"] == ROWS
        assert stored() == ROWS
