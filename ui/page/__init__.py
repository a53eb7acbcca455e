"""The page that every lab uses: the stage, the cards under it and the panel beside it."""
