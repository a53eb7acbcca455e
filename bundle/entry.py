"""Where the bundle starts, as the program and as each of its workers."""

import multiprocessing
import os
import sys

if __name__ == "__main__":
    for name in ("stdout", "stderr"):  # a Windows program without a console has neither
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    multiprocessing.freeze_support()

    from app.folders import home
    from app.main import main

    # The bundle has few of matplotlib's fonts, so it must not share the user's list of them.
    os.environ["MPLCONFIGDIR"] = str(home("matplotlib"))
    os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
    main()
