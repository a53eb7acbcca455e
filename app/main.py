"""The entry point. Workers import it too, so it imports nothing heavy at the top."""

import multiprocessing
import os
import sys

from app.threads import limit_threads


def main() -> None:
    """Run the command line. With no arguments, that opens the window."""
    multiprocessing.freeze_support()
    limit_threads()
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # searching for its plug-ins slows start-up
    from app.cli import run_command_line

    sys.exit(run_command_line(sys.argv[1:]))


if __name__ == "__main__":
    main()
