"""Tells the person who waits what a long stage is doing."""

import logging

LOGGER = logging.getLogger("phystour")
progress = LOGGER.info
