"""What one wrong picture suggests: named mistakes, outlines and terms."""
