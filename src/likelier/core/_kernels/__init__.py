"""Compiling hot loops with Numba, and keeping the machine code."""
