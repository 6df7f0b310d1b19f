"""Adapters for engines that draw their maps in their own way."""
