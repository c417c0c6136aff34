"""Tremula's app: `streamlit run app.py`."""

from pages.parts.runtime import navigation

navigation.run()
