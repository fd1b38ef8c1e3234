"""``jangbu serve``: the web server, the workers and the sweeper, under one supervisor."""

import threading
import webbrowser
from argparse import Namespace
from urllib.parse import urljoin

from django.conf import settings

from bookkeeping.instance import Instance
from bookkeeping.processes import greeting, lifetime, sweeper, web, worker


def run(args: Namespace) -> int:
    instance = Instance(settings.DATA_DIR)
    with instance.claimed() as first_address:
        if first_address is None:
            _serve(args, instance)
            return 0
    print(f"Jangbu is already running on these books, at {first_address} (`jangbu stop` stops it).")
    if args.open:
        webbrowser.open(first_address)
    return 0


def _serve(args: Namespace, instance: Instance) -> None:
    stop = lifetime.StopSignal()

    def stop_if_asked() -> None:
        if instance.is_asked_to_stop():
            stop.send()

    lifetime.prepare()
    with web.running(args.host, args.port), worker.running(worker.QUEUES) as replace_dead:
        url = greeting.greet(args.host, args.port)
        if args.host in greeting.EVERY_ADDRESS:
            greeting.invite_phones(args.port)
        if args.open:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        instance.announce(urljoin(url, "/"))
        try:
            stop.wait(stop_if_asked, replace_dead, *sweeper.duties())
        finally:
            instance.withdraw()
