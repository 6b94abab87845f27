"""Boards as data: clocks, pins, currents and timings, from one TOML file each."""

from motebench.boards.board import Board, board_names, load_board

__all__ = ["Board", "board_names", "load_board"]
