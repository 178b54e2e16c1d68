"""The option that `svmref check` and `svmref grade` share."""

import argparse

_MOST_SECONDS = 86_400


def add_time_limit(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--time-limit",
        type=seconds,
        metavar="SECONDS",
        help=f"how long one cell may run (default: {default})",
    )


def seconds(text: str) -> float:
    if not 0 < float(text) <= _MOST_SECONDS:
        raise argparse.ArgumentTypeError(f"give more than 0 seconds and at most {_MOST_SECONDS}")
    return float(text)
