"""Plumbing that every other package may use: files, folders, devices and progress bars."""
