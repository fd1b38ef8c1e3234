"""Django settings. Everything that an operator may change is a JANGBU_* variable: see docs/configuration.md."""

from bookkeeping.settings.arrivals import *
from bookkeeping.settings.backends import *
from bookkeeping.settings.base import *
from bookkeeping.settings.limits import *
from bookkeeping.settings.logs import *
from bookkeeping.settings.security import *
