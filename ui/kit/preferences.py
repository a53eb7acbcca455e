"""What the window remembers between launches."""

from PySide6.QtCore import QSettings

from app.folders import home


def preferences() -> QSettings:
    """The user's settings file."""
    return QSettings(str(home("preferences.ini")), QSettings.Format.IniFormat)


def remembered(key: str) -> list[str]:
    """A remembered list of texts."""
    found = preferences().value(key, [])
    return [str(item) for item in found] if isinstance(found, list) else [str(found)] * bool(found)
