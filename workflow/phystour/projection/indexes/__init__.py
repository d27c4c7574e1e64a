"""Projection pursuit indexes: how interesting is a 2-D view?"""
