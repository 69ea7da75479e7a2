"""`barlang broker`."""

from argparse import ArgumentParser, Namespace

from barlang.broker.server import serve_broker
from barlang.cli.options import Action, add_settings, settings_of
from barlang_shared.logger import log_to_stderr
from barlang_shared.signals import StopSignal


def define_broker(parser: ArgumentParser) -> Action:
    add_settings(parser, "redis_url", "data_dir", "bind")
    return _broker


def _broker(args: Namespace) -> None:
    log_to_stderr("broker")
    serve_broker(settings_of(args), StopSignal())
