"""``jangbu serve``: the web server, the workers and the sweeper, under one supervisor."""

import threading
import webbrowser
from argparse import Namespace

from bookkeeping.processes import greeting, lifetime, sweeper, web, worker


def run(args: Namespace) -> int:
    stop = lifetime.StopSignal()
    lifetime.prepare()
    with web.running(args.host, args.port), worker.running(worker.QUEUES) as replace_dead:
        url = greeting.greet(args.host, args.port)
        if args.host in greeting.EVERY_ADDRESS:
            greeting.invite_phones(args.port)
        if args.open:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        stop.wait(replace_dead, *sweeper.duties())
    return 0
