"""The `warpost` command, run in this process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import pytest

from bot.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def warpost(*arguments):
    with (
        patch.object(sys, "argv", ["warpost", *map(str, arguments)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO())),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as leaving,
    ):
        main()
    return Run(leaving.value.code or 0, out.getvalue(), err.getvalue())
