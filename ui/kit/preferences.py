"""What the window remembers between launches."""

from PySide6.QtCore import QSettings

from app.folders import home


def preferences() -> QSettings:
    return QSettings(str(home("preferences.ini")), QSettings.Format.IniFormat)


def remembered(key: str) -> list[str]:
    """A list of strings from the preferences. Qt reads a one-item list back as a bare string."""
    found = preferences().value(key, [])
    if isinstance(found, list):
        return [str(item) for item in found]
    return [str(found)] if found else []
