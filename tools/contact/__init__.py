"""The parts of tools/contact_sheet.py."""
