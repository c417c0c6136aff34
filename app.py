"""Tremula's app: `streamlit run app.py`."""

from pages.parts import navigation

navigation.run()
