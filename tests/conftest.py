import os
from contextlib import nullcontext

import pytest

from tests import clock, system_tools

_WITH_REAL_CLOCK = ("integration", "live")


def pytest_configure(config):
    config.addinivalue_line("markers", "races: threads that overlap; `python run.py races` runs them on PostgreSQL")
    config.addinivalue_line("markers", "slow: starts real servers or a browser; `python run.py slow` runs them")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    has_real_clock = item.path.parent.name in _WITH_REAL_CLOCK
    with nullcontext() if has_real_clock else clock.on_today():
        return (yield)


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for tool in marker.args:
            if not system_tools.is_present(tool):
                pytest.skip(f"install {system_tools.HOW_TO_INSTALL[tool]}")


def _failed_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _failed_if_skipped_in_ci((yield))
