"""twoclocks install-shortcut"""

from app.launcher import install_shortcut


def command() -> None:
    """Add a desktop launcher. On Linux, saved runs then open by double-click."""
    print(f"Added {install_shortcut()}")
