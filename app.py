"""Tremula's app: `streamlit run app.py`."""

from pages.parts.explore import first_screen
from pages.parts.runtime import navigation
from tremula.cli.app import stop_address_lookups

stop_address_lookups()  # `tremula app` has done so already, before the first visitor.
navigation.run(first_screen.show)
