# Calls that these select go through, and the record says what would have stopped them.
observe: {}
