"""What every subject's claims, figures and sentences share."""
