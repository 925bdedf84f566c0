"""What vehicles do: drive, run over, carry passengers and explode."""
