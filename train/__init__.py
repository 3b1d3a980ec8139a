"""Labelling, training and export of Kansosen's network. Run `python -m train --help`."""
