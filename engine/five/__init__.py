"""What the 5×5 board needs beyond the rules: no log can cover it, so these generalise."""
