"""The window around the pages: its menus, keys, files and start-up."""
