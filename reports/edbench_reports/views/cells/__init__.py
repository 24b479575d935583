"""How every view words a figure: its unit, its ratio and its warning."""
